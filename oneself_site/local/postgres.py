"""The embedded PostgreSQL: one cluster, reached only by a socket inside its own folder."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import psutil
import psycopg

from oneself_site.local import StartupError
from oneself_site.local.layout import DATABASE_NAME, DATABASE_ROLE, Layout
from oneself_site.local.processes import Child

SUPERUSER = "postgres"
INITDB_OPTIONS = (
    f"--username={SUPERUSER}",
    "--auth=trust",
    "--encoding=UTF8",
    "--locale-provider=builtin",
    "--builtin-locale=C.UTF-8",
    "--locale=C",
)
SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "unix_socket_directories": ".",
    "jit": "off",
    "shared_buffers": "256MB",
    "random_page_cost": "1.1",
    "timezone": "UTC",
    "max_connections": "200",
    # These two settings avoid starting four idle background processes.
    "io_method": "sync",
    "max_logical_replication_workers": "0",
    "log_checkpoints": "off",
    # A failed statement and the detail of its error can quote a person's text.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}
THROWAWAY_SETTINGS = {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off"}


def start_postgres(layout: Layout, *, binaries: Path, durable: bool = True) -> Child:
    if not layout.postgres.exists():
        _create_cluster(layout, binaries=binaries, durable=durable)
    _remove_stale_lock(layout.postgres)
    settings = SETTINGS if durable else SETTINGS | THROWAWAY_SETTINGS
    server = Child(
        name="PostgreSQL",
        command=[
            binaries / "postgres",
            *("-D", _data_directory_argument(layout.postgres)),
            *(f"--{name}={value}" for name, value in settings.items()),
        ],
        pid_folder=layout.run,
        log=layout.logs / "postgres.log",
        environment={},
        stop_signal=signal.SIGINT,  # SIGTERM would wait for every client to leave
        popen_options=_run_options(layout.postgres),
    )
    try:
        server.start()
    except PermissionError as error:
        raise _permission_error(binaries) from error
    try:
        server.wait_until(lambda: _accepts_connections(layout))
        _create_database(layout)
    except BaseException:
        server.stop()
        raise
    return server


def hand_to_server(folder: Path) -> None:
    """Gives a cluster's files to the user that the server runs as."""
    if account := _unprivileged_account():
        for path in (folder, *folder.rglob("*")):
            os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)


def _create_cluster(layout: Layout, *, binaries: Path, durable: bool) -> None:
    # Built in another folder and renamed, so that an interrupted first start leaves no partial cluster.
    draft = layout.postgres.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    hand_to_server(draft)
    command = [str(binaries / "initdb"), "-D", _data_directory_argument(draft), *INITDB_OPTIONS]
    if not durable:
        command += ["--no-sync", "--wal-segsize=1"]
    try:
        result = subprocess.run(command, env={}, capture_output=True, text=True, **_run_options(draft))
    except PermissionError as error:
        raise _permission_error(binaries) from error
    if result.returncode:
        raise StartupError(f"Could not make a database in {layout.root}:\n{result.stderr}")
    draft.rename(layout.postgres)


def _create_database(layout: Layout) -> None:
    with psycopg.connect(layout.database_url(role=SUPERUSER, name="template1"), autocommit=True) as admin:
        if admin.execute("SELECT FROM pg_database WHERE datname = %s", [DATABASE_NAME]).rowcount:
            return
        # Only a superuser may add the extension. Every later database inherits it from template1.
        admin.execute("CREATE EXTENSION IF NOT EXISTS vector")
        admin.execute(f"DROP ROLE IF EXISTS {DATABASE_ROLE}")
        admin.execute(f"CREATE ROLE {DATABASE_ROLE} LOGIN CREATEDB NOSUPERUSER NOBYPASSRLS")
        admin.execute(f"CREATE DATABASE {DATABASE_NAME} OWNER {DATABASE_ROLE} STRATEGY FILE_COPY")


def _accepts_connections(layout: Layout) -> bool:
    url = layout.database_url(role=SUPERUSER, name="postgres")
    return bool(psycopg.pq.PGconn.ping(url.encode()) == psycopg.pq.Ping.OK)


def _remove_stale_lock(cluster: Path) -> None:
    """Removes a stale postmaster.pid. PostgreSQL would mistake a zombie, or a reused id, for a live server."""
    lock = cluster / "postmaster.pid"
    try:
        holder = psutil.Process(int(lock.read_text().partition("\n")[0]))
        if holder.status() != psutil.STATUS_ZOMBIE and holder.name() == "postgres":
            return
    except FileNotFoundError:
        return
    except (ValueError, psutil.NoSuchProcess):
        pass
    lock.unlink(missing_ok=True)
    (cluster / ".s.PGSQL.5432.lock").unlink(missing_ok=True)


def _unprivileged_account() -> pwd.struct_passwd | None:
    return pwd.getpwnam("nobody") if os.geteuid() == 0 else None


def _run_options(cluster: Path) -> dict[str, Any]:
    if account := _unprivileged_account():
        return {"cwd": cluster, "user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    return {"cwd": cluster}


def _data_directory_argument(cluster: Path) -> str:
    """Under root the server starts inside its folder, so the folders above can stay closed to its user."""
    return "/proc/self/cwd" if sys.platform == "linux" and _unprivileged_account() else str(cluster)


def _permission_error(binaries: Path) -> StartupError:
    return StartupError(
        f"PostgreSQL may not run from {binaries}. Under root it runs as the user nobody. "
        "Set ONESELF_CACHE_DIR to a folder that every user can enter, such as /var/cache/oneself."
    )
