import asyncio
import io
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import AsyncExitStack, ExitStack, contextmanager
from itertools import islice
from urllib.parse import urlsplit

import httpx2
import pytest
from starlette.requests import Request

from accounts import prepared, redis_client
from oneself_site.fair_share import middleware, turns
from oneself_site.fair_share.bodies import Body
from tests.agents import McpAgent, RestAgent, grant_key
from tests.oneself_site.operating.test_deadlines import account_locked

OPEN_REQUESTS = 24
REQUEST_BYTES = 2**20


@pytest.fixture(scope="module")
def server(start_live):
    limits = {"ONESELF_ACCOUNT_REQUESTS": str(OPEN_REQUESTS), "ONESELF_REQUEST_BYTES": str(REQUEST_BYTES)}
    with start_live(ONESELF_EMBEDDING_MODEL="off", **limits) as live:
        yield live


@pytest.fixture
def http(server):
    with httpx2.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        yield client


def remember(protocol, http, key, number):
    agent = protocol(http, key)
    return agent.remember(statement=f"Owns bicycle {number}"), agent.response


def waiting_for_locks():
    return prepared.run("SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'", [])[0][0]


@pytest.mark.parametrize("protocol", [RestAgent, McpAgent])
def test_a_flood_of_writes_waits_without_connections_and_the_excess_is_refused(
    services, http, owner, stranger, signed_in, protocol
):
    key, other_key = grant_key(owner, "*:write")[1], grant_key(stranger, "*:write")[1]
    with ThreadPoolExecutor(OPEN_REQUESTS + 3) as threads, account_locked(services, owner):
        calls = [threads.submit(remember, protocol, http, key, number) for number in range(OPEN_REQUESTS + 3)]
        refusals = [call.result() for call in islice(as_completed(calls), 3)]

        assert remember(protocol, http, other_key, 0)[0]["status"] == "saved"
        assert http.get("/app/", headers={"Cookie": f"sessionid={signed_in.session.session_key}"}).status_code < 400
        assert waiting_for_locks() == 1

    for answer, response in refusals:
        assert (response.status_code, answer["error"], response.headers["Retry-After"]) == (429, "rate_limited", "2")
    assert [call.result()[0].get("status") for call in calls].count("saved") == OPEN_REQUESTS


@pytest.mark.parametrize("protocol", [RestAgent, McpAgent])
def test_an_agent_reads_while_its_own_write_waits(services, http, owner, protocol):
    key = grant_key(owner, "*:write")[1]
    with ThreadPoolExecutor(1) as thread, account_locked(services, owner):
        write = thread.submit(remember, protocol, http, key, 1)
        while not waiting_for_locks():
            time.sleep(0.02)

        assert protocol(http, key).search(query="bicycle")["results"] == []

    assert write.result()[0]["status"] == "saved"


def test_a_hook_does_not_wait_for_a_write(services, http, owner):
    key = grant_key(owner, "*:write")[1]
    with ThreadPoolExecutor(1) as thread, account_locked(services, owner):
        write = thread.submit(remember, RestAgent, http, key, 1)
        while not waiting_for_locks():
            time.sleep(0.02)

        hook = http.post("/hooks/codex", json={"hook_event_name": "SessionStart"}, headers={"X-Api-Key": key})

    assert (hook.status_code, write.result()[0].get("status")) == (200, "saved")


@pytest.mark.parametrize(
    ("path", "is_read"),
    [
        ("/u/ada/pcp/v1/public/search", True),
        ("/u/ada/hooks/gemini/", True),
        ("/pcp/v1/recall", True),
        ("/pcp/v1/facts", False),
        ("/pcp/v1/facts/hooks/gemini", False),
    ],
)
def test_a_post_counts_as_a_read_only_if_it_is_one(path, is_read):
    request = Request({"type": "http", "method": "POST", "path": path})

    assert middleware._is_read(request, Body(io.BytesIO())) is is_read


def test_a_limit_of_0_is_off(services, settings):
    settings.ONESELF_ACCOUNT_READS = settings.ONESELF_ACCOUNT_REQUESTS = 0
    share = middleware.Share("unlimited")
    share.reserve(Body(io.BytesIO()), 0)

    async def read_five_at_once():
        async with AsyncExitStack() as stack:
            for _read in range(5):
                await stack.enter_async_context(share.reads.turn(wait_seconds=5))
        await turns._ask_redis(lambda redis: redis.aclose())

    asyncio.run(read_five_at_once())


@contextmanager
def unfinished_upload(server, key):
    """The server asks for the body, with 100 Continue, only once it has made room for it."""
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=60) as connection:
        connection.sendall(
            f"POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {key}\r\n"
            f"Content-Length: {REQUEST_BYTES}\r\nExpect: 100-continue\r\n\r\n".encode()
        )
        yield int(connection.recv(1000).split()[1])


def test_large_uploads_are_bounded_and_slow_ones_hold_up_no_other_call(server, http, owner, stranger):
    key, other_key = grant_key(owner, "*:write")[1], grant_key(stranger, "*:write")[1]
    with ExitStack() as stack:
        statuses = [stack.enter_context(unfinished_upload(server, each)) for each in [*[key] * 5, other_key]]

        assert statuses == [100, 100, 100, 100, 429, 100]
        assert remember(RestAgent, http, key, 1)[0]["status"] == "saved"


def test_a_browser_is_refused_with_a_page(server, http, owner):
    key = grant_key(owner, "*:write")[1]
    headers = {"Authorization": f"Bearer {key}", "Accept": "text/html"}
    with ExitStack() as stack:
        for _upload in range(4):
            stack.enter_context(unfinished_upload(server, key))
        refused = http.post("/app/", content=json.dumps("x" * 500_000), headers=headers)

    assert refused.status_code == 429
    assert "<p>Too many requests at once." in refused.text


def test_a_browser_that_uploads_too_much_gets_a_page(http):
    refused = http.post("/app/files/", content=b"x" * (REQUEST_BYTES + 1), headers={"Accept": "text/html"})

    assert refused.status_code == 413
    assert "<p>That is too large to upload." in refused.text


def test_processes_share_one_queue_and_a_dead_one_loses_its_place(services, monkeypatch):
    monkeypatch.setattr(turns, "LEASE_SECONDS", 1)
    monkeypatch.setattr(turns, "TIMEOUT_SECONDS", 10)
    here, elsewhere = (turns.Queue("shared", at_once=1) for _process in range(2))

    async def take_turns():
        async with elsewhere.turn(wait_seconds=10):
            with pytest.raises(turns.NoTurn):
                await here.turn(wait_seconds=0.1).__aenter__()
        # A ticket that nobody renews or gives back.
        await elsewhere._renew("dead", joining=True)
        async with here.turn(wait_seconds=10):
            assert b"dead" not in redis_client.client().zrange("turns:shared", 0, -1)
        await turns._ask_redis(lambda redis: redis.aclose())

    asyncio.run(take_turns())
