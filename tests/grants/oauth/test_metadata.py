import pytest
from django.conf import settings

from tests.grants.oauth.program import APPROVE, answer_in

SERVER = "/.well-known/oauth-authorization-server"
RESOURCE = "/.well-known/oauth-protected-resource"


def test_the_server_advertises_what_clients_look_for(client, db):
    document = client.get(SERVER, headers={"Host": "127.0.0.1:1"}).json()

    assert document["issuer"] == settings.ONESELF_ORIGIN
    assert document["code_challenge_methods_supported"] == ["S256"]
    assert "none" in document["token_endpoint_auth_methods_supported"]
    assert document["client_id_metadata_document_supported"] is True
    assert document["authorization_response_iss_parameter_supported"] is True
    assert {name: url.removeprefix(document["issuer"]) for name, url in document.items() if name.endswith("point")} == {
        "authorization_endpoint": "/oauth/authorize",
        "token_endpoint": "/oauth/token",
        "registration_endpoint": "/oauth/register",
        "revocation_endpoint": "/oauth/revoke",
        "device_authorization_endpoint": "/oauth/device/auth",
    }


@pytest.mark.parametrize("path", ["/mcp", "/mcp/", "/u/nobody/mcp", "/u/nobody/mcp/"])
def test_a_401_leads_to_metadata_that_names_the_url_as_typed(http, live, path):
    refused = http.post(path, json={})
    metadata = f"{live.url}{RESOURCE}{path}"

    assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, f'Bearer resource_metadata="{metadata}"')
    document = http.get(metadata).json()
    assert (document["resource"], document["authorization_servers"]) == (live.url + path, [live.url])


def test_rest_and_the_bare_document_name_their_resources(client, db):
    challenge = client.get("/pcp/v1/whoami")["WWW-Authenticate"]

    assert client.get(challenge.split('"')[1]).json()["resource"] == f"{settings.ONESELF_ORIGIN}/pcp/v1"
    assert client.get(RESOURCE).json()["resource"] == f"{settings.ONESELF_ORIGIN}/mcp"


@pytest.mark.parametrize("slash", ["", "/"])
def test_no_route_redirects_to_its_other_slash_form(program, person, slash):
    for path in [SERVER, f"{SERVER}/mcp", RESOURCE, f"{RESOURCE}/mcp", "/oauth/device"]:
        assert person.get(path + slash).status_code == 200, path
    assert program.post(f"/oauth/device/auth{slash}").status_code == 200
    assert program.post(f"/oauth/revoke{slash}", token="unknown").status_code == 200


@pytest.mark.parametrize("form", ["/oauth/{}", "/oauth/{}/", "/{}", "/{}/"])
def test_the_code_flow_works_at_every_spelling_and_at_the_fallback_paths(program, person, form):
    assert program.register(form.format("register")).status_code == 201
    code = answer_in(person.post(program.authorize_url(form.format("authorize")), APPROVE))["code"]
    assert program.exchange(code, form.format("token")).status_code == 200


def test_a_client_in_a_browser_may_call_the_routes_that_read_no_cookie(program, person):
    for path in [SERVER, RESOURCE, "/oauth/register", "/oauth/token"]:
        preflight = program.http.options(path)
        assert (preflight.status_code, preflight["Access-Control-Allow-Origin"]) == (204, "*")
    assert "Access-Control-Allow-Origin" not in person.get(program.authorize_url())
    assert program.http.get("/oauth/token").status_code == 405
