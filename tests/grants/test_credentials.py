from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.tenancy import owner_scope
from contexts.core.access import Access
from grants.models import ApiKey, Grant
from grants.services import Terms, change_terms, set_paused
from tests.agents import grant_key
from tests.cast import rules_of

pytestmark = pytest.mark.usefixtures("no_model")


def whoami(client, key):
    return client.get("/pcp/v1/whoami", headers={"Authorization": f"Bearer {key}"})


@pytest.mark.parametrize(
    ("header", "form"), [("Authorization", "bearer {}"), ("Authorization", "ApiKey {}"), ("X-Api-Key", "{}")]
)
def test_each_way_of_sending_a_key(client, owner, header, form):
    _, key = grant_key(owner, "profile:read")
    assert client.get("/pcp/v1/whoami", headers={header: form.format(key)}).json()["handle"] == owner.handle
    assert client.get("/pcp/v1/whoami", headers={header: form.format(key + "x")}).status_code == 401


def test_a_cookie_is_no_credential(signed_in):
    assert signed_in.get("/pcp/v1/whoami").status_code == 401


def test_only_a_hash_of_the_key_is_kept(owner):
    grant, key = grant_key(owner, "profile:read")
    assert key.startswith("osk_")
    assert key[8:] not in str(
        [*ApiKey.objects.filter(grant=grant).values(), *Grant.objects.filter(pk=grant.pk).values()]
    )


def test_a_key_stops_at_its_expiry(client, owner):
    end = timezone.now() + timedelta(days=1)
    _, key = grant_key(owner, "profile:read", expires_at=end)
    assert whoami(client, key).status_code == 200
    with time_machine.travel(end):
        assert whoami(client, key).status_code == 401


def test_an_expiry_may_have_any_offset_but_not_any_year(me):
    # PostgreSQL takes offsets only up to 15:59.
    me.create_api_key(label="Far west", allow=["profile:read"], expires_at="2150-01-01T00:00:00-20:49")
    assert me.list_api_keys()["keys"][0]["expires_at"] == "2150-01-01T20:49:00Z"
    refusal = me.create_api_key(label="Never", allow=["profile:read"], expires_at="9999-12-31T23:59:59-12:00")
    assert "from 1900 to 2199" in refusal["message"]


def test_an_edit_a_pause_and_a_suspension_hold_on_the_next_call(client, owner):
    grant, key = grant_key(owner, "profile:write")
    access = Access.of_owner(owner)
    with owner_scope(owner.pk):
        change_terms(access, id=grant.public_id, terms=Terms(label="Less", rules=rules_of("career:read:friend")))
    assert whoami(client, key).json()["rules"] == [{"source": "career", "level": "read", "tier": "friend"}]
    for paused, status in ((True, 403), (False, 200)):
        set_paused(access, id=grant.public_id, paused=paused)
        assert whoami(client, key).status_code == status
    owner.suspended_at = timezone.now()
    owner.save()
    assert whoami(client, key).status_code == 403


def test_calls_past_the_rate_are_told_when_to_come_back(client, owner, settings):
    settings.ONESELF_CALLS_PER_MINUTE = 2
    (_, key), (_, other) = grant_key(owner, "profile:read"), grant_key(owner, "profile:read")
    with time_machine.travel(timezone.now().replace(second=15), tick=False):
        responses = [whoami(client, key) for _ in range(3)]
        assert [response.status_code for response in responses] == [200, 200, 429]
        assert responses[2]["Retry-After"] == "45"
        assert whoami(client, other).status_code == 200
        settings.ONESELF_CALLS_PER_MINUTE = 0
        assert whoami(client, key).status_code == 200


def test_the_rate_fails_open_without_redis(client, owner, settings, tmp_path):
    settings.ONESELF_CALLS_PER_MINUTE, settings.REDIS_URL = 1, f"unix://{tmp_path}/absent.sock"
    _, key = grant_key(owner, "profile:read")
    assert [whoami(client, key).status_code for _ in range(2)] == [200, 200]


def test_the_operator_makes_and_revokes_a_key_and_the_owner_is_told(client, owner, capsys, run_jobs, mailoutbox):
    call_command("key", "add", owner.handle, "--label", "CI", "--allow", "profile:write", "--allow", "*:read:public")
    key = capsys.readouterr().out.strip()
    assert len(whoami(client, key).json()["rules"]) == 2
    run_jobs(owner)
    assert ("“CI”" in mailoutbox[0].body, key in mailoutbox[0].body) == (True, False)
    call_command("key", "revoke", owner.handle, "--label", "CI")
    assert whoami(client, key).status_code == 401
    with pytest.raises(CommandError, match="no key in force"):
        call_command("key", "revoke", owner.handle, "--label", "CI")


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("profile", "SOURCE:LEVEL"),
        ("profile:admin", "none, read"),
        ("a/b:read", "a/b"),
        ("career:write:public", "all of it"),
    ],
)
def test_a_bad_rule_is_explained(owner, rule, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("key", "add", owner.handle, "--label", "CI", "--allow", rule)
    assert not owner.grants.exists()
