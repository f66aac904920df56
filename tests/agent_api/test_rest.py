"""The statuses, headers and bodies that DRF's classes answer with. They are those of release 0.1.0."""

import pytest

from tests.agents import grant_key

FACTS = "/pcp/v1/facts"


@pytest.fixture
def bearer(owner):
    return {"Authorization": f"Bearer {grant_key(owner, '*:write')[1]}"}


def test_a_wrong_method_is_refused_before_the_credential_is_checked(client, db):
    response = client.get(FACTS)

    assert (response.status_code, response["Allow"]) == (405, "POST")
    assert response.json() == {"error": "invalid", "message": 'Method "GET" not allowed.'}


def test_a_cookie_is_no_credential_for_an_agents_operation(signed_in):
    response = signed_in.get("/pcp/v1/whoami", headers={"Accept": "text/html"})

    assert (response.status_code, response.json()["error"]) == (401, "unauthorized")
    assert response["WWW-Authenticate"].startswith("Bearer resource_metadata=")
    assert "no-store" in response["Cache-Control"]


@pytest.mark.parametrize("declared", ["application/json", "application/x-www-form-urlencoded", "*/*", ""])
def test_a_body_is_json_whatever_type_it_declares(client, bearer, no_model, declared):
    def send(body):
        return client.generic("POST", FACTS, body, declared, headers=bearer).json()

    assert send('{"statement": "Likes tea"}')["status"] == "saved"
    assert send("[]")["message"] == "The body must be a JSON object of arguments."
    assert send("a=b")["message"] == "The body is not JSON: Expecting value: line 1 column 1 (char 0)."
    assert send(" ")["message"] == "“statement” is required."


def test_a_chunked_body_is_read(http, bearer):
    response = http.post(FACTS, content=iter([b'{"statement":', b' "Likes tea"}']), headers=bearer)

    assert response.json()["status"] == "saved"
