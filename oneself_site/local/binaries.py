"""Fetches PostgreSQL, pgvector and Redis from conda-forge, once for all instances on a machine."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from filelock import FileLock

from oneself_site.local import StartupError

PACKAGES = ("postgresql 18.*", "pgvector >=0.8", "redis-server 8.*")
# A cluster opens only under the major version that made it, so the folder is named for that version.
FOLDER = "services-pg18"


def ensure_binaries(cache: Path) -> Path:
    """Returns the folder that holds the programs, after fetching them if need be."""
    prefix = cache / FOLDER
    complete = prefix / ".complete"
    if complete.exists():
        return prefix / "bin"
    # Under root, PostgreSQL runs as another user, who has to read what is installed here.
    umask = os.umask(0o022)
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / f"{FOLDER}.lock"):
            if not complete.exists():
                shutil.rmtree(prefix, ignore_errors=True)
                asyncio.run(_install(prefix=prefix, downloads=cache / "downloads"))
                complete.touch()
    except OSError as error:
        raise StartupError(
            f"Cannot use {cache} as the cache folder: {error.strerror}. "
            "Set ONESELF_CACHE_DIR to a folder that you can write to."
        ) from error
    finally:
        os.umask(umask)
    return prefix / "bin"


async def _install(*, prefix: Path, downloads: Path) -> None:
    import rattler  # large, and needed once in a machine's life

    channel = os.environ.get("ONESELF_CONDA_CHANNEL") or "conda-forge"
    sys.stderr.write("Fetching PostgreSQL, pgvector and Redis (about 55 MB, only this once)...\n")
    try:
        records = await rattler.solve(
            [channel],
            PACKAGES,
            gateway=rattler.Gateway(cache_dir=downloads / "index", show_progress=True),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        sys.stderr.write(f"Installing {len(records)} packages in {prefix}...\n")
        await rattler.install(records, prefix, cache_dir=downloads / "packages", execute_link_scripts=False)
    except Exception as error:  # rattler's errors share no base class
        raise StartupError(
            f"Could not fetch PostgreSQL and Redis: {error}\n"
            "Check the network, set ONESELF_CONDA_CHANNEL to the address of a conda-forge mirror, "
            "or set DATABASE_URL and REDIS_URL to servers of your own."
        ) from error
    shutil.rmtree(downloads, ignore_errors=True)
