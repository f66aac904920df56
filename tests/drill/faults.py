"""The fault drill. `scripts/drill` runs it alone, because it breaks the services that other tests would share."""

import json
import signal
import sys
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import pytest
import redis
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from accounts.models import Job
from accounts.tenancy import owner_scope
from contexts.features.vault.layout import MANIFEST, vault_folder
from contexts.kinds.files.models import File
from contexts.kinds.files.originals import read_original
from contexts.kinds.notes.models import Note
from contexts.kinds.pages.models import Fact, Page, TimelineEntry
from oneself_site.local.instance import claimed
from oneself_site.local.layout import Layout
from oneself_site.local.postgres import start_postgres
from oneself_site.local.redis import start_redis
from tests.agents import as_owner, grant_key
from tests.cast import make_user
from tests.contexts.features.vault.lives import exported, in_storage
from tests.drill.traffic import Traffic
from tests.support.live import serving
from tests.support.operating import paused
from tests.support.pgbouncer import pgbouncer
from tests.support.s3 import S3Server, storage_at

CATCH_UP_SECONDS = 60
ANSWER_SECONDS = 15
READYZ_SECONDS = 5
# Longer than the vault's job is delayed, so that a worker starts one during the pause.
REDIS_PAUSE_SECONDS = 7
WARMING_UP = "warm up"
WEB_KILLED = "kill a web process"
POSTGRES_CRASHED = "crash PostgreSQL and restart it"
POSTGRES_PAUSED = "pause PostgreSQL"
S3_STOPPED = "stop S3"
S3_PAUSED = "pause S3"


@pytest.fixture
def instance(binaries, model, django_db_blocker, tmp_path):
    """Two web processes behind PgBouncer, two workers and a scheduler, which know the services only by URL."""
    layout = Layout(settings.ONESELF_DATA_DIR)
    with ExitStack() as stack:
        stack.enter_context(claimed(layout))
        stack.enter_context(django_db_blocker.unblock())
        parts = SimpleNamespace(layout=layout, s3=stack.enter_context(closing(S3Server(tmp_path))))
        parts.s3.warm_up()
        parts.redis = start_redis(layout, binaries=binaries)
        stack.callback(lambda: parts.redis.stop())
        parts.postgres = start_postgres(layout, binaries=binaries)
        stack.callback(lambda: parts.postgres.stop())
        stack.callback(disconnect)
        call_command("migrate", verbosity=0)
        environment = {
            "REDIS_URL": layout.redis_url(),
            "ONESELF_STORAGE_URL": stack.enter_context(storage_at(parts.s3.url)),
            "ONESELF_CALLS_PER_MINUTE": "100000",
        }
        pooled = environment | {"DATABASE_URL": stack.enter_context(pgbouncer(layout, pool_size=5))}
        parts.first = stack.enter_context(serving(layout, **pooled))
        parts.second = stack.enter_context(serving(layout, ONESELF_ORIGIN=parts.first.url, **pooled))
        direct = environment | {"DATABASE_URL": layout.database_url(), "ONESELF_ORIGIN": parts.first.url}
        # With one thread, a single message that is never acknowledged would stop a worker.
        parts.background = stack.enter_context(
            serving(layout, servers=0, workers=2, worker_threads=1, scheduler=True, **direct)
        )
        parts.s3.start()
        yield parts


def disconnect():
    connection.close()
    connection.close_pool()


def say(line):
    sys.stdout.write(f"{line}\n")


def break_each_part(parts, traffic, binaries):
    @contextmanager
    def stage(name):
        traffic.stage, started, failures = name, time.monotonic(), len(traffic.failures)
        yield
        traffic.await_writes()
        seen = Counter(failure.how for failure in traffic.failures[failures:])
        slowest = f"slowest call {traffic.slowest_call[name]:4.1f} s, /readyz {traffic.slowest_probe[name]:3.1f} s"
        say(f"{name:<34}{time.monotonic() - started:4.0f} s  {slowest}, failed calls: {dict(seen) or 'none'}")

    with stage(WARMING_UP):
        pass
    with stage(WEB_KILLED):
        parts.first.servers[0].kill()
        parts.first.servers[0].start()
    with stage("kill a worker, for good"):
        parts.background.workers[0].kill()
    with stage(POSTGRES_CRASHED):
        parts.postgres.process.send_signal(signal.SIGQUIT)
        parts.postgres.wait_or_kill(seconds=10)
        traffic.await_failures(20)
        parts.postgres = start_postgres(parts.layout, binaries=binaries)
    with stage(POSTGRES_PAUSED), paused(parts.postgres.process.pid):
        traffic.await_failures(20)
    with stage("flush Redis"), redis.from_url(parts.layout.redis_url()) as broker:
        broker.flushall()
    with stage("stop Redis"):
        parts.redis.kill()
        traffic.await_writes()
        parts.redis = start_redis(parts.layout, binaries=binaries)
    with stage("pause Redis"), paused(parts.redis.process.pid):
        time.sleep(REDIS_PAUSE_SECONDS)
        traffic.await_writes(1)
    with stage(S3_PAUSED), paused(parts.s3.pid):
        traffic.await_failures(1, of="file_upload")
    with stage(S3_STOPPED):
        parts.s3.stop()
        traffic.await_failures(2)
        traffic.await_writes(but="file_upload")
        parts.s3.start()


def is_excused(failure, parts):
    if failure.how == "busy":
        # It waited behind a call of the same account that a fault or a cold start held up.
        return failure.stage in (WARMING_UP, WEB_KILLED, POSTGRES_CRASHED, POSTGRES_PAUSED, S3_PAUSED)
    if failure.stage == WEB_KILLED:
        return (failure.how, failure.url) == ("cut off", parts.first.url)
    if failure.stage in (S3_STOPPED, S3_PAUSED):
        return (failure.how, failure.operation) == ("unavailable", "file_upload")
    return failure.how == "unavailable" and failure.stage in (POSTGRES_CRASHED, POSTGRES_PAUSED)


def await_background_work(owner):
    started = time.monotonic()
    while waiting := list(Job.objects.filter(owner=owner).values_list("task", "failures")):
        assert time.monotonic() - started < CATCH_UP_SECONDS, f"still waiting: {Counter(waiting)}"
        time.sleep(0.5)
    say(f"{'background work catches up':<34}{time.monotonic() - started:4.0f} s")


def stored_marks(owner):
    with owner_scope(owner.pk):
        return {
            "put_page": list(Page.objects.filter(slug__startswith="putpage").values_list("slug", flat=True)),
            "remember": list(Fact.objects.values_list("statement", flat=True)),
            "add_timeline_entry": list(TimelineEntry.objects.values_list("title", flat=True)),
            "capture_fragment": list(Note.objects.values_list("content", flat=True)),
            "file_upload": [read_original(owner, file.public_id).decode() for file in File.objects.all()],
        }


def test_no_fault_loses_or_repeats_a_write(instance, binaries):
    owner = make_user()
    me, key = as_owner(owner), grant_key(owner, "*:write")[1]
    me.put_page(source="career", slug="history", markdown="# History\n")
    disconnect()
    say("")
    with Traffic([instance.first.url, instance.second.url], key).flowing() as traffic:
        break_each_part(instance, traffic, binaries)
    await_background_work(owner)

    assert [failure for failure in traffic.failures if not is_excused(failure, instance)] == []
    # In these stages, calls wait for a web process to start.
    for stage in (WARMING_UP, WEB_KILLED):
        del traffic.slowest_call[stage], traffic.slowest_probe[stage]
    assert max(traffic.slowest_call.values()) < ANSWER_SECONDS
    assert max(traffic.slowest_probe.values()) < READYZ_SECONDS
    assert 503 in traffic.readiness[POSTGRES_PAUSED]
    assert {operation: sorted(marks) for operation, marks in stored_marks(owner).items()} == traffic.acknowledged

    marks = [mark for marks in traffic.acknowledged.values() for mark in marks]
    assert [mark for mark in marks if mark not in json.dumps(me.search(query=mark, limit=3)["results"])] == []
    assert {me.sources_status(id=source)["pending_embeddings"] for source in ("profile", "career", "notes")} == {0}

    vault, export = in_storage(vault_folder(owner)), exported(owner)
    mirrored = (".oneself/pages/", ".oneself/notes/", ".oneself/files/")
    due = [path for path in export if path.startswith(mirrored) or ("/" in path and path.endswith(".md"))]
    assert MANIFEST in vault
    assert [path for path in due if vault.get(path) != export[path]] == []
    say(f"{len(marks)} acknowledged writes: each is stored once, found by search, and in the vault.")
