import base64
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from grants.oauth import tasks
from grants.oauth.models import CODE_GRANT, DEVICE_GRANT, Client
from grants.oauth.redirects import is_safe_redirect
from tests.grants.oauth.program import APPROVE, Program, answer_in, caller

# What each client registers, and where it then asks to be sent.
REDIRECT_STYLES = {
    "Claude": ["https://claude.ai/api/mcp/auth_callback"] * 2,
    "Claude Code": ["http://localhost/callback", "http://localhost:53682/callback"],
    "ChatGPT": ["https://chatgpt.com/connector_platform_oauth_redirect"] * 2,
    "Cursor": ["cursor://anysphere.cursor-mcp/oauth/callback"] * 2,
    "Cursor on loopback": ["http://localhost:8787/callback", "http://localhost:8788/callback"],
    "VS Code": ["http://127.0.0.1:33418/", "http://127.0.0.1:59656/"],
    "VS Code on the web": ["https://vscode.dev/redirect"] * 2,
    "Codex CLI": ["http://127.0.0.1/callback", "http://127.0.0.1:41234/callback"],
    "Gemini CLI": ["http://localhost:7777/oauth/callback", "http://localhost:39001/oauth/callback"],
    "IPv6": ["http://[::1]:1/callback", "http://[::1]:2/callback"],
    "A phone app": ["com.example.app:/callback"] * 2,
}


@pytest.mark.parametrize("name", REDIRECT_STYLES)
def test_each_clients_redirect_style_gets_a_working_token(name, person):
    registered, used = REDIRECT_STYLES[name]
    program = Program(redirect=used, redirect_uris=[registered])

    response = person.post(program.authorize_url(), APPROVE)

    assert response["Location"].startswith(f"{used}?code=")
    assert program.call(program.exchange(answer_in(response)["code"]).json()).status_code == 200


@pytest.mark.parametrize(
    "uri",
    [
        "http://app.example/callback",
        "http://localhost.example/callback",
        "http://localhost@app.example/callback",
        "https://app.example/callback#part",
        "https://app.example:99999/",
        "https://app.example/a b",
        "https:///callback",
        "javascript:alert(1)",
        "JavaScript:alert(1)",
        "data:text/html,x",
        "file:///tmp/x",
        "/callback",
    ],
)
def test_plain_http_off_the_device_and_other_unsafe_redirects_are_refused(program, uri):
    response = program.register(redirect_uris=[uri])

    assert (response.status_code, response.json()["error"]) == (400, "invalid_redirect_uri")


@pytest.mark.parametrize(
    "used",
    [
        "https://app.example:8443/cb",
        "https://app.example/cb/more",
        "http://app.example/cb",
        "https://app.example:99999/cb",
    ],
)
def test_only_a_loopback_redirect_may_differ_from_the_registered_one(person, used):
    program = Program(redirect="https://app.example/cb")

    response = person.post(program.authorize_url(redirect_uri=used), APPROVE)

    assert (response.status_code, response.get("Location")) == (400, None)
    assert person.post(program.authorize_url(), APPROVE).status_code == 303


@given(st.text() | st.text("htps:/[]@.%#?1a\\ "))
def test_any_text_is_judged_as_a_redirect_without_an_exception(text):
    assert not is_safe_redirect(text) or (":" in text and not set(text) & set(" \\#\n"))


def test_a_client_may_list_both_grants_and_ones_that_we_lack(owner):
    jwt_bearer = "urn:ietf:params:oauth:grant-type:jwt-bearer"
    program = Program(
        grant_types=[CODE_GRANT, DEVICE_GRANT, jwt_bearer], token_endpoint_auth_method="private_key_jwt", logo_uri=7
    )

    assert program.registration["grant_types"] == [CODE_GRANT, DEVICE_GRANT, "refresh_token"]
    assert program.registration["token_endpoint_auth_method"] == "none"
    assert program.call(program.connect(owner)).status_code == 200
    assert program.start_device().status_code == 200


@pytest.mark.parametrize(
    "metadata", [{"grant_types": ["password"]}, {"grant_types": "implicit"}, {"redirect_uris": [1]}]
)
def test_metadata_that_leaves_nothing_usable_is_refused(program, metadata):
    assert program.register(**metadata).json()["error"] == "invalid_client_metadata"


def test_any_json_gets_an_oauth_answer_from_registration(db):
    values = st.recursive(
        st.none() | st.integers() | st.text(st.characters()), lambda inner: st.lists(inner, max_size=2)
    )
    names = st.sampled_from(["client_name", "redirect_uris", "grant_types", "token_endpoint_auth_method"])

    @settings(max_examples=40)
    @given(st.dictionaries(names, values))
    def check(metadata):
        assert Program(client_id="none yet").register(**metadata).status_code in (201, 400)

    check()


def test_a_client_with_a_secret_must_show_it_and_only_its_digest_is_kept(owner):
    program = Program(token_endpoint_auth_method=None)
    secret = program.registration["client_secret"]
    basic = base64.b64encode(f"{program.client_id}:{secret}".encode()).decode()
    code = program.code_from(owner)

    assert program.exchange(code).json()["error"] == "invalid_client"
    assert program.exchange(code, client_secret="wrong").status_code == 401
    assert program.exchange(code, headers={"Authorization": "Basic é"}).status_code == 401
    tokens = program.exchange(code, client_id=None, headers={"Authorization": f"Basic {basic}"}).json()
    assert program.refresh(tokens, client_secret=secret).status_code == 200
    assert secret not in str(Client.objects.filter(client_id=program.client_id).values().get())


def test_registration_is_limited_by_address(program, settings):
    settings.ONESELF_OAUTH_REGISTRATIONS_PER_MINUTE = 2
    with time_machine.travel(timezone.now() + timedelta(minutes=1), tick=False):
        answers = [program.register() for _ in range(3)]

        assert [answer.status_code for answer in answers] == [201, 201, 429]
        assert int(answers[-1]["Retry-After"]) <= 60
        assert Program().client_id


def test_the_sweep_removes_only_old_clients_that_nobody_approved(owner):
    unused, used, blocked, new = Program(), Program(), Program(), Program()
    tokens = used.connect(owner)
    rows = Client.objects.filter(client_id__in=[each.client_id for each in (unused, used, blocked, new)])
    rows.exclude(client_id=new.client_id).update(updated=timezone.now() - timedelta(days=31))
    rows.filter(client_id=blocked.client_id).update(blocked_at=timezone.now())

    tasks.sweep()

    assert set(rows.values_list("client_id", flat=True)) == {used.client_id, blocked.client_id, new.client_id}
    assert used.refresh(tokens).status_code == 200
    assert "then add it again" in caller(owner).get(unused.authorize_url()).text


def test_a_blocked_client_is_refused_everywhere_until_it_is_unblocked(program, owner, person):
    tokens, code, started = program.connect(owner), program.code_from(owner), program.start_device().json()
    row = Client.objects.filter(client_id=program.client_id)

    row.update(blocked_at=timezone.now())

    assert program.call(tokens).status_code == 401
    for response in [program.refresh(tokens), program.exchange(code), program.start_device(), program.poll(started)]:
        assert response.status_code in (400, 401)
    assert "blocked" in person.post(program.authorize_url(), APPROVE).text
    assert person.post(f"/oauth/device?user_code={started['user_code']}", APPROVE).status_code == 404
    assert "Blocked" in person.get("/app/connections/").text
    row.update(blocked_at=None)
    assert program.call(tokens).status_code == 200
