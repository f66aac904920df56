from datetime import timedelta

import hypothesis
import pytest
import time_machine
from django.conf import settings
from django.utils import timezone
from hypothesis import strategies as st

from accounts.addresses import absolute
from accounts.errors import Unauthorized
from grants.credentials import authenticate
from grants.models import Grant
from grants.oauth.models import AccessToken, AuthorizationCode, DeviceCode, RefreshToken
from tests.agents import grant_key
from tests.grants.oauth.program import APPROVE, Program, answer_in, caller


def opens(tokens, path, handle=None):
    try:
        return bool(authenticate(tokens["access_token"], path=path, handle=handle))
    except Unauthorized:
        return False


def test_approval_answers_with_a_code_the_state_and_the_issuer(program, person):
    answer = answer_in(person.post(program.authorize_url(), APPROVE))

    assert (answer["state"], answer["iss"]) == ("a b&c", settings.ONESELF_ORIGIN)
    response = program.exchange(answer["code"])
    assert (response.json()["expires_in"], response["Cache-Control"]) == (8 * 60 * 60, "no-store")


def test_declining_answers_access_denied_and_grants_nothing(program, person, owner):
    answer = answer_in(person.post(program.authorize_url(), {"answer": "deny"}))

    assert answer == {"error": "access_denied", "state": "a b&c", "iss": settings.ONESELF_ORIGIN}
    assert not owner.grants.exists()


def test_a_token_has_the_rights_of_a_key_with_the_same_rules(program, owner):
    tokens = program.connect(owner, form={"preset": "recruiter", "label": "Same"})
    _, key = grant_key(owner, "profile:read:recruiter", "career:read:recruiter", label="Same")

    assert program.call(tokens).json() == program.call({"access_token": key}).json()


@pytest.mark.parametrize("scope", [None, "", "openid offline_access admin"])
def test_rights_come_from_the_page_whatever_the_scope(program, owner, scope):
    tokens = program.connect(owner, scope=scope, form={"preset": "know_me"})

    assert {rule["level"] for rule in program.call(tokens).json()["rules"]} == {"read"}
    assert program.refresh(tokens, scope=scope).status_code == 200


def test_no_code_or_token_is_stored_as_given(program, owner):
    tokens, code, started = program.connect(owner), program.code_from(owner), program.start_device().json()

    stored = str([list(model.objects.values()) for model in (AccessToken, RefreshToken, AuthorizationCode, DeviceCode)])

    for secret in [tokens["access_token"], tokens["refresh_token"], code, started["device_code"]]:
        assert secret not in stored


def test_a_code_works_once_for_its_own_client_verifier_and_redirect(program, owner):
    code = program.code_from(owner)

    assert program.exchange(code, code_verifier="x" * 43).json()["error"] == "invalid_grant"
    assert program.exchange(code, code_verifier=None).json()["error"] == "invalid_request"
    assert program.exchange(code, client_id=Program().client_id).json()["error"] == "invalid_grant"
    assert program.exchange(code, redirect_uri="http://127.0.0.1:1/callback").status_code == 400
    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        assert program.exchange(code).json()["error"] == "invalid_grant"
    assert program.exchange(code, redirect_uri=None).status_code == 200
    assert program.exchange(code).json()["error"] == "invalid_grant"


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"code_challenge": None}, "invalid_request"),
        ({"code_challenge": "é" * 43}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"code_challenge_method": None}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"resource": "https://elsewhere.example/mcp"}, "invalid_target"),
        ({"resource": absolute("/app/")}, "invalid_target"),
    ],
)
def test_a_faulty_request_is_answered_with_its_error(program, person, owner, change, error):
    answer = answer_in(person.post(program.authorize_url(**change), APPROVE))

    assert (answer["error"], answer["state"], answer["iss"]) == (error, "a b&c", settings.ONESELF_ORIGIN)
    assert not owner.grants.exists()


def test_a_stranger_is_not_sent_on_to_a_clients_address(program):
    response = caller().get(program.authorize_url(response_type="token"))

    assert (response.status_code, response.get("Location")) == (400, None)
    assert "unsupported_response_type" in response.text


@pytest.mark.parametrize("change", [{"client_id": None}, {"client_id": "a\0"}, {"state": ["a", "b"]}])
def test_a_request_that_cannot_be_answered_gets_a_page(program, person, change):
    response = person.get(program.authorize_url(**change))

    assert (response.status_code, "Nothing was shared" in response.text) == (400, True)


@pytest.mark.parametrize("grant_type", ["password", "client_credentials", "implicit", None])
def test_no_other_grant_type_is_offered(program, grant_type):
    assert program.post("/oauth/token", grant_type=grant_type).json()["error"] == "unsupported_grant_type"


def test_nobody_gets_a_token_for_another_persons_address(program, owner, stranger, person):
    theirs = absolute(f"/u/{stranger.handle}/mcp")

    refused = person.post(program.authorize_url(resource=theirs), APPROVE)

    assert (refused.status_code, owner.grants.exists()) == (403, False)
    assert program.exchange(program.code_from(owner), resource=theirs).json()["error"] == "invalid_target"
    assert opens(program.connect(stranger, resource=theirs), f"/u/{stranger.handle}/mcp", stranger.handle)


def test_a_token_with_no_resource_is_bound_to_its_owner_on_this_site(program, owner, stranger, settings):
    tokens = program.connect(owner)

    assert opens(tokens, "/mcp")
    assert program.call(tokens, f"/u/{owner.handle}/pcp/v1/whoami").status_code == 200
    assert program.call(tokens, f"/u/{stranger.handle}/pcp/v1/whoami").status_code == 401
    settings.ONESELF_ORIGIN = "https://copy.example"
    assert program.call(tokens).status_code == 401
    assert program.refresh(tokens).json()["error"] == "invalid_grant"


def test_a_token_for_mcp_does_not_open_rest_and_cannot_be_refreshed_into_one(program, owner):
    tokens = program.connect(owner, resource=absolute("/mcp/"))

    assert opens(tokens, "/mcp")
    assert opens(tokens, "/media/file_1")
    assert program.call(tokens).status_code == 401
    assert program.refresh(tokens, resource=absolute("/pcp/v1")).json()["error"] == "invalid_target"
    assert program.call(program.refresh(tokens, resource=absolute("")).json()).status_code == 401


def test_each_consent_to_a_shared_client_id_is_a_grant_of_its_own(program, owner, stranger):
    laptop, desktop, theirs = program.connect(owner), program.connect(owner), program.connect(stranger)

    caller(owner).post(f"/app/connections/{program.grant_of(owner).public_id}/revoke/")

    assert program.call(desktop).status_code == 401
    assert program.call(laptop).json()["handle"] == owner.handle
    assert program.call(theirs).json()["handle"] == stranger.handle
    assert Grant.objects.filter(connection__client__client_id=program.client_id).count() == 3


def test_approval_needs_the_pages_own_form(program, owner):
    browser = caller(owner, enforce_csrf_checks=True)

    assert browser.get(program.authorize_url(**APPROVE)).status_code == 200
    assert browser.post(program.authorize_url(), APPROVE).status_code == 403
    assert not owner.grants.exists()


def test_one_spoiled_parameter_never_fails_the_server(program, owner):
    code = program.code_from(owner)
    names = ["client_id", "client_secret", "redirect_uri", "response_type", "state", "resource", "client", "user"]
    names += ["code_challenge", "code_verifier", "grant_type", "device_code", "token"]

    @hypothesis.settings(max_examples=40)
    @hypothesis.given(st.sampled_from(names), st.text(max_size=6) | st.sampled_from(["http://[", "%", "x" * 3000]))
    def check(name, value):
        spoiled = {name: value}
        assert caller().get(program.authorize_url(**spoiled)).status_code in (302, 400)
        for path in ["/oauth/token", "/oauth/revoke"]:
            assert program.exchange(code, path, **spoiled).status_code in (200, 400, 401)

    check()
