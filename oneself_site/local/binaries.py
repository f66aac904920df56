"""Fetches PostgreSQL, pgvector and Redis from conda-forge, once for all instances on a machine."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from oneself_site.local import StartupError

PACKAGES = ("postgresql 18.*", "pgvector >=0.8", "redis-server 8.*")
# A cluster opens only under the major version that made it, so the folder is named for that version.
FOLDER = "services-pg18"


def ensure_binaries(
    cache: Path,
    *,
    packages: Sequence[str] = PACKAGES,
    folder: str = FOLDER,
    what: str = "PostgreSQL, pgvector and Redis (about 55 MB)",
) -> Path:
    """Returns the folder that holds the programs, after fetching them if need be."""
    prefix = cache / folder
    complete = prefix / ".complete"
    if complete.exists():
        return prefix / "bin"
    # Under root, PostgreSQL runs as another user, who has to read what is installed here.
    umask = os.umask(0o022)
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / f"{folder}.lock"):
            if not complete.exists():
                _fetch(packages, prefix=prefix, what=what)
                complete.touch()
    except OSError as error:
        raise StartupError(
            f"Cannot use {cache} as the cache folder: {error.strerror}. "
            "Set ONESELF_CACHE_DIR to a folder that you can write to."
        ) from error
    finally:
        os.umask(umask)
    return prefix / "bin"


def _fetch(packages: Sequence[str], *, prefix: Path, what: str) -> None:
    sys.stderr.write(f"Fetching {what}, only this once...\n")
    shutil.rmtree(prefix, ignore_errors=True)
    channel = os.environ.get("ONESELF_CONDA_CHANNEL") or "conda-forge"
    script = Path(__file__).with_name("fetch.py")
    if subprocess.run([sys.executable, "-P", script, channel, prefix, *packages], stdout=subprocess.DEVNULL).returncode:
        raise StartupError(
            f"Could not fetch {what}. Check the network, set ONESELF_CONDA_CHANNEL to the address of a "
            "conda-forge mirror, or set DATABASE_URL and REDIS_URL to servers of your own."
        )
