from datetime import timedelta

from django.utils import timezone

from accounts.tenancy import owner_scope
from contexts.core.access import Access
from grants.credentials import authenticate
from oneself_site.onboarding.selectors import first_steps
from tests.agents import grant_key


def to_do(owner):
    with owner_scope(owner.pk):
        return [step.title for step in first_steps(Access.of_owner(owner)) if not step.is_done]


def test_a_handshake_is_not_a_first_call(signed_in, owner, me):
    me.remember(statement="Keeps bees")
    _, key = grant_key(owner, "*:read")
    authenticate(key, path="/mcp")
    assert ("has not called yet" in signed_in.get("/app/connect/").text, to_do(owner)) == (
        True,
        ["Ask it: “What do you know about me?”"],
    )

    signed_in.get("/pcp/v1/who-am-i", headers={"X-Api-Key": key})
    assert ("has read your briefing" in signed_in.get("/app/connect/").text, to_do(owner)) == (True, [])


def test_a_paused_or_revoked_agent_is_not_called_connected(signed_in, owner):
    grant, key = grant_key(owner, "*:read")
    signed_in.get("/pcp/v1/who-am-i", headers={"X-Api-Key": key})

    signed_in.post(f"/app/connections/{grant.public_id}/pause/", follow=True)
    text = signed_in.get("/app/connect/").text
    assert ("Paused" in text, "is connected" in text) == (True, False)

    signed_in.post(f"/app/connections/{grant.public_id}/revoke/")
    assert "Connect an agent" in to_do(owner)


def test_the_steps_do_not_return_when_old_receipts_are_purged(owner, me):
    me.remember(statement="Keeps bees")
    grant_key(owner, "*:read")
    long_ago = timezone.now() - timedelta(days=200)
    owner.grants.update(created_at=long_ago, last_used_at=long_ago)

    assert to_do(owner) == []
