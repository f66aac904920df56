"""A pytest plugin: a real PostgreSQL and Redis for this process, started when a test first asks for `db`.

Tests commit for real, because an outer transaction would keep an owner's scope alive and hide a missing one.
"""

import hashlib
import re
import shutil
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from oneself_site.local import postgres
from oneself_site.local.binaries import ensure_binaries
from oneself_site.local.instance import claimed
from oneself_site.local.layout import Layout
from oneself_site.local.redis import start_redis

CHECKOUT = Path(__file__).parents[2]
SNAPSHOT_LIFE_SECONDS = 3600


@pytest.fixture(scope="session")
def binaries():
    return ensure_binaries(settings.ONESELF_CACHE_DIR)


@pytest.fixture(scope="session")
def services(binaries, django_db_blocker):
    """The layout of this run's data folder, with PostgreSQL migrated and Redis running."""
    layout = Layout(settings.ONESELF_DATA_DIR)
    with ExitStack() as stack:
        stack.enter_context(claimed(layout))
        stack.callback(start_redis(layout, binaries=binaries).stop)
        with django_db_blocker.unblock():
            _place_migrated_cluster(layout, binaries)
        stack.callback(postgres.start_postgres(layout, binaries=binaries, durable=False).stop)
        stack.callback(_disconnect)
        yield layout


@pytest.fixture(scope="session")
def django_db_setup(services):
    """Replaces pytest-django's, which would make a second database."""


@pytest.fixture
def db(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        yield


@pytest.fixture
def transactional_db(db):
    """Replaces pytest-django's, which would empty every table."""


@pytest.fixture
def _django_db_helper(db):
    """Makes the `django_db` mark mean the same as the `db` fixture."""


def pytest_unconfigure():
    shutil.rmtree(settings.ONESELF_DATA_DIR, ignore_errors=True)


def _disconnect():
    connections.close_all()
    connection.close_pool()


def _place_migrated_cluster(layout, binaries):
    """Copying a cluster takes a tenth of a second; making and migrating one takes several."""
    shelf = settings.ONESELF_CACHE_DIR / "test-clusters"
    shelf.mkdir(exist_ok=True)
    snapshot = shelf / _schema_digest()
    with FileLock(snapshot.with_suffix(".lock")):
        if snapshot.exists():
            snapshot.touch()
            shutil.copytree(snapshot, layout.postgres)
            postgres.hand_to_server(layout.postgres)
            return
        server = postgres.start_postgres(layout, binaries=binaries, durable=False)
        try:
            call_command("migrate", verbosity=0)
        finally:
            _disconnect()
            server.stop()
        shutil.copytree(layout.postgres, snapshot.with_suffix(".new"), dirs_exist_ok=True).rename(snapshot)
    for old in shelf.glob("*/"):
        if old.stat().st_mtime < time.time() - SNAPSHOT_LIFE_SECONDS:
            shutil.rmtree(old, ignore_errors=True)


def _schema_digest():
    """Covers every migration, and the modules of ours that they import, where row policies are written."""
    migrations = MigrationLoader(None).disk_migrations.values()
    sources = {type(migration).__module__: "" for migration in migrations} | {postgres.__name__: ""}
    for name in list(sources):
        sources[name] = Path(sys.modules[name].__file__).read_text()
        for imported in re.findall(r"^(?:from|import) ([\w.]+)", sources[name], re.MULTILINE):
            path = CHECKOUT / f"{imported.replace('.', '/')}.py"
            if path.exists():
                sources[imported] = path.read_text()
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()[:16]
