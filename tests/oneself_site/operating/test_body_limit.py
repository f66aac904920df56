import httpx2
import pytest

from tests.agents import grant_key

LIMIT = 2000
IMPORT_LIMIT = 9000

pytestmark = pytest.mark.usefixtures("db")


@pytest.fixture(scope="module")
def server(start_live):
    limits = {"ONESELF_REQUEST_BYTES": LIMIT, "ONESELF_IMPORT_BYTES": IMPORT_LIMIT, "ONESELF_ACCOUNT_BYTES": 100}
    with start_live(ONESELF_EMBEDDING_MODEL="off", **{name: str(size) for name, size in limits.items()}) as live:
        yield live


def post(server, path, size, *, chunked=False, **headers):
    body = b" " * size
    content = iter([body[:1000], body[1000:]]) if chunked else body
    headers |= {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    return httpx2.post(server.url + path, content=content, headers=headers, timeout=60, trust_env=False)


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("path", ["/accounts/login/", "/pcp/v1/search", "/mcp"])
def test_a_body_past_the_limit_is_refused(server, owner, path, chunked):
    _grant, key = grant_key(owner, "*:read")
    options = {"chunked": chunked, "Authorization": f"Bearer {key}"}
    assert post(server, path, LIMIT, **options).status_code in (400, 403)
    refused = post(server, path, LIMIT + 1, **options)
    assert (refused.status_code, refused.json()["error"]) == (413, "payload_too_large")


def test_only_a_real_session_may_send_an_import_of_more(server, signed_in):
    session = f"sessionid={signed_in.session.session_key}"
    # 403 is Django's answer to the missing CSRF token, so the body got through.
    assert post(server, "/app/import/", IMPORT_LIMIT, Cookie=session).status_code == 403
    assert post(server, "/app/import/", IMPORT_LIMIT + 1, Cookie=session).status_code == 413
    assert post(server, "/app/import/", LIMIT + 1, Cookie=f"sessionid={'a' * 32}").status_code == 413
    assert post(server, "/app/", LIMIT + 1, Cookie=session).status_code == 413
