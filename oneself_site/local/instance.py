"""Locks a data folder, and runs the embedded services in it."""

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock, Timeout

from oneself_site.local import StartupError
from oneself_site.local.binaries import ensure_binaries
from oneself_site.local.layout import Layout, cache_dir, data_dir
from oneself_site.local.postgres import start_postgres
from oneself_site.local.processes import Child, end_leftovers
from oneself_site.local.redis import start_redis

EMBEDDED = {"DATABASE_URL": start_postgres, "REDIS_URL": start_redis}


class AlreadyRunning(StartupError):
    pass


@contextmanager
def claimed(layout: Layout) -> Iterator[None]:
    """Locks the folder. The lock dies with its holder, so any child process found then is an orphan."""
    layout.create()
    try:
        lock = FileLock(layout.lock).acquire(blocking=False)
    except Timeout:
        where = f" at {layout.origin.read_text()}" if layout.origin.exists() else ""
        raise AlreadyRunning(
            f"OneSelf is already running{where}, with its data in {layout.root}. "
            "Stop it first, or give this one its own ONESELF_DATA_DIR and --port."
        ) from None
    with lock:
        end_leftovers(layout.run)
        yield


@contextmanager
def embedded_services(layout: Layout) -> Iterator[list[Child]]:
    """Runs each service that no URL in the environment replaces."""
    with ExitStack() as stack:
        services = []
        for variable, start in EMBEDDED.items():
            if not os.environ.get(variable):
                services.append(start(layout, binaries=ensure_binaries(cache_dir())))
                stack.callback(services[-1].stop)
        yield services


@contextmanager
def services_even_if_stopped() -> Iterator[None]:
    """For a command that must work whether or not `oneself up` is running."""
    with ExitStack() as stack:
        if not os.environ.get("DATABASE_URL"):
            layout = Layout(data_dir())
            try:
                stack.enter_context(claimed(layout))
            except AlreadyRunning:
                pass
            else:
                stack.enter_context(embedded_services(layout))
        yield


def ensure_secret_key(layout: Layout) -> None:
    if not layout.secret_key.exists():
        draft = layout.secret_key.with_suffix(".new")
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_urlsafe(50))
        draft.rename(layout.secret_key)
