"""A pytest plugin for tests that act as an operator at a terminal."""

import os
import secrets
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import psycopg
import pytest

from oneself_site.local.postgres import SUPERUSER
from tests.support.services import CHECKOUT

ONESELF = [sys.executable, str(CHECKOUT / "manage.py")]
PRODUCTION = {
    "DJANGO_SETTINGS_MODULE": "oneself_site.settings",
    "ONESELF_PRODUCTION": "on",
    "ONESELF_ORIGIN": "https://oneself.example.com",
    "ONESELF_TRUSTED_PROXIES": "127.0.0.1",
    "ONESELF_LOG_UNREDACTED": "",
}


def oneself(*arguments, stdin="", **environment):
    command = [*ONESELF, *map(str, arguments)]
    return subprocess.run(
        command, env=os.environ | environment, input=stdin, capture_output=True, text=True, timeout=180
    )


@contextmanager
def paused(pid):
    """Stops a process and its children with SIGSTOP, so that they hang rather than refuse."""
    processes = [psutil.Process(pid)]
    processes[0].suspend()
    try:
        processes += processes[0].children(recursive=True)
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


@pytest.fixture
def empty_instance(services, tmp_path):
    """The environment of a second instance, with a database and storage that hold nothing."""
    name = f"empty_{secrets.token_hex(4)}"
    with psycopg.connect(services.database_url(), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    yield {"DATABASE_URL": services.database_url(name=name), "ONESELF_STORAGE_URL": str(tmp_path / name)}
    # Only a superuser may end an autovacuum that is at work in it.
    with psycopg.connect(services.database_url(role=SUPERUSER), autocommit=True) as connection:
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
