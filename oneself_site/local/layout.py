"""The paths of an instance's data and cache. Computing a path does not create it."""

import hashlib
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import platformdirs

from oneself_site.local import StartupError

DATABASE_NAME = "oneself"
DATABASE_ROLE = "oneself"

# A socket's whole path may have about 100 bytes, and the longest name under the folder takes 24.
LONGEST_SOCKET_ROOT = 75


def _chosen_folder(variable: str, *, for_root: str, for_user: Path) -> Path:
    if chosen := os.environ.get(variable):
        return Path(chosen).expanduser().resolve()
    # PostgreSQL does not run as root, and the user that it runs as cannot enter /root.
    return Path(for_root) if sys.platform == "linux" and os.geteuid() == 0 else for_user


def data_dir() -> Path:
    for_user = platformdirs.user_data_path("oneself")
    return _chosen_folder("ONESELF_DATA_DIR", for_root="/var/lib/oneself", for_user=for_user)


def cache_dir() -> Path:
    for_user = platformdirs.user_cache_path("oneself")
    return _chosen_folder("ONESELF_CACHE_DIR", for_root="/var/cache/oneself", for_user=for_user)


@dataclass(frozen=True)
class Layout:
    """The contents of one data folder. Each socket is kept private by the mode, 0700, of the folder it is in."""

    root: Path

    @property
    def postgres(self) -> Path:
        return self.root / "postgres"

    @property
    def redis(self) -> Path:
        return self.root / "redis"

    @property
    def storage(self) -> Path:
        return self.root / "storage"

    @property
    def logs(self) -> Path:
        return self.root / "logs"

    @property
    def run(self) -> Path:
        return self.root / "run"

    @property
    def lock(self) -> Path:
        return self.run / "instance.lock"

    @property
    def secret_key(self) -> Path:
        return self.root / "secret_key"

    @property
    def origin(self) -> Path:
        return self.root / "origin"

    @property
    def socket_root(self) -> Path:
        """The folder itself, or a short link to it when its path is too long or odd for a socket's URL."""
        path = str(self.root)
        if len(path) <= LONGEST_SOCKET_ROOT and quote(path) == path:
            return self.root
        return Path("/tmp") / f"oneself-{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}"

    def database_url(self, *, role: str = DATABASE_ROLE, name: str = DATABASE_NAME) -> str:
        return f"postgres://{role}@{quote(str(self.socket_root / 'postgres'), safe='')}:5432/{name}"

    def redis_url(self, *, number: int = 0) -> str:
        return f"unix://{self.socket_root}/redis/redis.sock?db={number}"

    def create(self) -> None:
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            for folder in (self.redis, self.storage, self.logs, self.run):
                folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise StartupError(
                f"Cannot use {self.root} as the data folder: {error.strerror}. "
                "Set ONESELF_DATA_DIR to a folder that you can write to."
            ) from error
        if self.socket_root != self.root:
            self._link_socket_root()

    def _link_socket_root(self) -> None:
        link = self.socket_root
        if not os.path.lexists(link):
            link.symlink_to(self.root)
        if link.lstat().st_uid != os.geteuid() or link.resolve() != self.root.resolve():
            raise StartupError(f"{link} is in the way. Remove it, or set ONESELF_DATA_DIR to a shorter path.")
