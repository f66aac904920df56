"""Installs conda packages: `python fetch.py CHANNEL PREFIX PACKAGE…`.

A script, because rattler's threads can crash an interpreter as it shuts down, and hold memory until then.
"""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

import rattler


async def install(channel: str, prefix: Path, packages: list[str]) -> None:
    with tempfile.TemporaryDirectory(dir=prefix.parent, ignore_cleanup_errors=True) as downloads:
        gateway = rattler.Gateway(cache_dir=Path(downloads, "index"), show_progress=True)
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve([channel], packages, gateway=gateway, virtual_packages=machine)
        sys.stderr.write(f"Installing {len(records)} packages in {prefix}...\n")
        await rattler.install(records, prefix, cache_dir=Path(downloads, "packages"), execute_link_scripts=False)


if __name__ == "__main__":
    try:
        asyncio.run(install(sys.argv[1], Path(sys.argv[2]), sys.argv[3:]))
    except Exception as error:  # noqa: BLE001 (rattler's errors share no base class)
        sys.stderr.write(f"{error}\n")
        os._exit(1)
    os._exit(0)
