"""The operations that only the signed-in owner may call, as a browser calls them."""

import pytest

from accounts.reauthentication import SIGNED_IN_AT
from tests.grants.oauth.program import caller

KEYS = "/pcp/v1/api-keys"
NEW_KEY = {"label": "Backup", "allow": ["profile:read"]}
TOKEN = {"X-CSRFToken": "a" * 32}


@pytest.fixture
def browser_of_owner(owner):
    client = caller(owner, enforce_csrf_checks=True)
    client.cookies["csrftoken"] = TOKEN["X-CSRFToken"]
    return client


def test_a_key_is_made_only_with_the_csrf_token(browser_of_owner, owner):
    assert browser_of_owner.post(KEYS, NEW_KEY, "application/json").json()["error"] == "forbidden"
    assert browser_of_owner.post(KEYS, NEW_KEY, "application/json", headers=TOKEN).json()["key"].startswith("osk_")
    assert owner.grants.count() == 1


def test_a_key_is_made_only_soon_after_signing_in(browser_of_owner):
    session = browser_of_owner.session
    del session[SIGNED_IN_AT]
    session.save()

    assert "recent sign-in" in browser_of_owner.post(KEYS, NEW_KEY, "application/json", headers=TOKEN).json()["message"]
    assert browser_of_owner.get(KEYS).status_code == 200


def test_a_multipart_body_is_refused_where_no_file_is_taken(browser_of_owner):
    assert "takes no file" in browser_of_owner.post(KEYS, NEW_KEY, headers=TOKEN).json()["message"]
