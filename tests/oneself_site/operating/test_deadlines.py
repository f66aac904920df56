"""The waits that the fault drill does not reach."""

import socket
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import psycopg
import pytest
from django.db import OperationalError, connection

from accounts import deadlines, object_storage, prepared
from accounts.errors import Unavailable
from oneself_site.database import watchdog
from tests.agents import RestAgent, grant_key
from tests.support.operating import paused
from tests.support.s3 import storage_at


@pytest.fixture
def impatient(db, monkeypatch):
    monkeypatch.setattr(deadlines, "current", deadlines.Deadlines(lock=1, statement=1, storage=1))
    connection.close()


@contextmanager
def account_locked(services, owner):
    with psycopg.connect(services.database_url()) as other:
        other.execute("SELECT set_config('oneself.owner', %s, true)", [str(owner.pk)])
        other.execute("SELECT FROM accounts_usage WHERE owner_id = %s FOR UPDATE", [owner.pk])
        yield


def test_a_write_gives_up_on_a_lock_that_is_never_released(services, owner, me, no_model, monkeypatch):
    monkeypatch.setattr(deadlines, "current", deadlines.Deadlines(lock=1, statement=0, storage=1))
    with account_locked(services, owner):
        assert me.remember(statement="Likes tea")["error"] == "unavailable"

    assert me.remember(statement="Likes tea")["status"] == "saved"


def test_a_statement_past_its_deadline_is_cancelled(impatient):
    with pytest.raises(OperationalError):
        prepared.run("SELECT pg_sleep(60)", [])

    connection.close()
    assert not watchdog.watchdog.server_hangs
    assert prepared.run("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'", []) == [(0,)]


def test_storage_that_hangs_is_unavailable_and_then_not_waited_for(impatient, monkeypatch):
    monkeypatch.setattr(object_storage, "_breaker", deadlines.CircuitBreaker(seconds=60))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        endpoint = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with storage_at(f"s3://key:secret@bucket?endpoint_url={endpoint}&region_name=us-east-1"):
            for _call in range(5):
                with pytest.raises(Unavailable):
                    object_storage.get("anything")

        silent.setblocking(False)
        for _attempt_of_the_first_call in range(2):
            silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()


@pytest.fixture
def idle_connection(live):
    with closing(HTTPConnection(live.url.removeprefix("http://"), timeout=30)) as idle:
        idle.request("GET", "/healthz")
        idle.getresponse().read()
        yield idle


def test_a_direct_database_that_hangs_is_reported_and_recovers(services, http, owner, idle_connection):
    postmaster = int((services.postgres / "postmaster.pid").read_text().split()[0])
    agent = RestAgent(http, grant_key(owner, "*:write")[1])
    assert agent.remember(statement="Likes tea")["status"] == "saved"

    with paused(postmaster):
        assert http.get("/readyz").status_code == 503
        assert agent.remember(statement="Likes coffee")["error"] == "unavailable"

    for _attempt in range(100):
        if http.get("/readyz").status_code == 200:
            break
        time.sleep(0.2)
    assert agent.remember(statement="Likes coffee")["status"] == "saved"
    # It has been idle for longer than uvicorn's default of five seconds, as a proxy's would be.
    idle_connection.request("GET", "/healthz")
    assert idle_connection.getresponse().status == 200
