"""One web process in production mode, behind a pretend proxy at 127.0.0.1, with a database that can be cut off."""

import json
import logging
import secrets
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx2
import psycopg
import pytest
from asgiref.sync import async_to_sync

from oneself_site.monitoring.front_door import front_door
from oneself_site.monitoring.logs import JsonFormatter
from tests.support.operating import PRODUCTION

METRICS_TOKEN = secrets.token_hex(16)
THROUGH_PROXY = {"Host": "oneself.example.com", "X-Forwarded-Proto": "https", "X-Forwarded-For": "203.0.113.7"}


@pytest.fixture(scope="module")
def cable(services):
    link = services.root / "cable"
    link.symlink_to(services.postgres)
    return link


@pytest.fixture(scope="module")
def server(start_live, cable):
    database_url = f"postgres://oneself@/oneself?host={cable}&application_name=cabled"
    options = {"DATABASE_URL": database_url, "ONESELF_METRICS_TOKEN": METRICS_TOKEN, "ONESELF_EMBEDDING_MODEL": "off"}
    with start_live(**PRODUCTION, **options) as live:
        yield live


@pytest.fixture
def http(server):
    with httpx2.Client(base_url=server.url, headers=THROUGH_PROXY, timeout=60, trust_env=False) as client:
        yield client


@contextmanager
def cut(cable, services):
    cable.unlink()
    drop_connections(services)
    try:
        yield
    finally:
        cable.symlink_to(services.postgres)


def drop_connections(services):
    with psycopg.connect(services.database_url()) as connection:
        connection.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'cabled'"
        )


def log_line_of(server, response):
    identifier = response.headers["x-request-id"]
    server.servers[0].wait_until(lambda: f'"{identifier}", "method"' in server.logs())
    entries = map(json.loads, server.logs().splitlines())
    return next(entry for entry in entries if entry.get("request_id") == identifier and "route" in entry)


def test_a_request_is_logged_by_its_pattern_with_the_client_that_the_proxy_saw(server, http):
    response = http.get("/accounts/login/", headers={"X-Forwarded-For": "198.51.100.1, 203.0.113.7"})
    line = log_line_of(server, response)
    assert (line["route"], line["status"], line["client"]) == ("/accounts/login/", 200, "203.0.113.7")
    assert log_line_of(server, http.get("/pcp/v1/pages/a/b"))["route"] == "/pcp/v1/pages/<source>/<slug>"
    assert log_line_of(server, http.post("/s/some-token/mcp"))["route"] == "/mcp"
    assert "max-age" in response.headers["strict-transport-security"]


def test_a_peer_that_is_no_trusted_proxy_cannot_choose_its_address(settings):
    settings.ONESELF_TRUSTED_PROXIES = ["10.0.0.0/8"]
    seen = []

    async def application(scope, receive, send):
        seen.append(scope["client"][0])

    for peer in ("10.1.2.3", "192.0.2.9"):
        scope = {"type": "http", "method": "GET", "path": "/healthz", "client": (peer, 1)}
        async_to_sync(front_door(application))(scope | {"headers": [(b"x-forwarded-for", b"203.0.113.7")]}, None, None)
    assert seen == ["203.0.113.7", "192.0.2.9"]


def test_plain_http_is_sent_to_the_origin_but_probes_are_answered(server):
    with httpx2.Client(base_url=server.url, trust_env=False) as direct:
        assert direct.get("/accounts/login/").headers["location"] == "https://oneself.example.com/accounts/login/"
        assert direct.get("/readyz").status_code == 200


def test_logs_and_metrics_hold_no_path_query_or_key(server, http):
    http.get("/s/kumquat")
    http.get("/pcp/v1/pages/health/kumquat?q=kumquat", headers={"Authorization": "Bearer osk_kumquat"})
    http.post("/u/kumquat/mcp", content="kumquat")
    http.post("/accounts/password/reset/key/1-kumquat/")
    log_line_of(server, http.get("/kumquat", headers={"Host": "kumquat.example.com"}))
    assert "kumquat" not in server.logs()
    assert "kumquat" not in http.get("/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"}).text


def test_an_error_is_logged_with_its_type_and_stack_but_not_its_text():
    try:
        int("my diagnosis")
    except ValueError:
        record = logging.LogRecord("django.request", 40, "log.py", 1, "Error: %s", ("/diagnosis",), sys.exc_info())
    line = JsonFormatter().format(record)
    assert "diagnosis" not in line
    (error,) = json.loads(line)["errors"]
    assert error["type"] == "builtins.ValueError"
    assert error["stack"][0].endswith("but_not_its_text")
    assert "my diagnosis" in JsonFormatter(redact=False).format(record)


def test_metrics_need_the_token(http, client):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    assert http.get("/metrics").status_code == 401
    assert http.get("/metrics", headers={"Authorization": "Bearer wrong"}).status_code == 401
    text = http.get("/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"}).text
    assert 'oneself_requests_total{method="GET",route="/metrics",status="401"}' in text
    assert 'oneself_jobs_waiting{queue="embedding"}' in text
    assert "oneself_database_up 1.0" in text


def test_a_database_outage_is_a_clean_503_everywhere_and_ends_by_itself(http, cable, services):
    key = {"Authorization": "Bearer osk_unknown"}
    with cut(cable, services):
        assert http.get("/healthz").status_code == 200
        for answer in (http.get("/readyz"), http.get("/pcp/v1/api-keys", headers=key), http.post("/mcp", headers=key)):
            assert (answer.status_code, answer.json()["error"]) == (503, "unavailable")
        page = http.get("/accounts/login/", headers={"Accept": "text/html", "Cookie": f"sessionid={'a' * 32}"})
        assert (page.status_code, page.headers["retry-after"]) == (503, "5")
        assert "Try again in a moment" in page.text
        assert (
            "oneself_database_up 0.0" in http.get("/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"}).text
        )
    assert http.get("/readyz").status_code == 200


def test_the_first_request_after_a_database_restart_succeeds(http, services):
    with ThreadPoolExecutor(12) as threads:
        assert set(threads.map(lambda _: http.get("/readyz").status_code, range(48))) == {200}
    drop_connections(services)
    assert http.get("/readyz").status_code == 200
