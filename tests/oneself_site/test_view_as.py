import pytest
from django.urls import reverse

from accounts.tenancy import owner_scope
from grants.models import Receipt
from tests.agents import Agent, grant_key

TABS = ["who_am_i", "list_pages", "recall", "search_notes", "search"]


@pytest.fixture
def look(me, signed_in):
    for tier in ("public", "recruiter", "friend", "private"):
        markdown = f"---\nvisibility: {tier}\n---\n# kayak-{tier} %% ASIDE %%\n## Facts\n- statement: kayak-{tier}"
        me.put_page(source="profile", slug=tier, markdown=markdown)
    return lambda viewer, **query: signed_in.get(reverse("view_as"), {"as": viewer, "q": "kayak", **query})


def test_an_agents_view_is_its_own_answer_and_leaves_no_receipt(owner, look):
    grant, _key = grant_key(owner, "profile:read:recruiter")
    shown = {tab: look(grant.public_id, tab=tab).context["answer"].model_dump(mode="json") for tab in TABS[:4]}
    with owner_scope(owner.pk):
        assert not Receipt.objects.exists()
    assert shown == {tab: Agent(grant.access).call(tab, {}) for tab in shown}


@pytest.mark.parametrize(
    ("viewer", "hidden"), [("public", "recruiter"), ("recruiter", "friend"), ("friend", "private")]
)
def test_a_tier_sees_up_to_itself_in_the_cleaned_form(look, viewer, hidden):
    for tab in ("who_am_i", "list_pages", "recall", "search"):
        shown = look(viewer, tab=tab).text
        assert f"kayak-{viewer}" in shown
        assert f"kayak-{hidden}" not in shown
    assert "ASIDE" not in look(viewer, id=f"profile/{viewer}").context["fetched"].text
    assert "does not exist" in look(viewer, id=f"profile/{hidden}").text


def test_another_persons_grant_is_no_viewer(stranger, look):
    assert look(grant_key(stranger, "*:read")[0].public_id).status_code == 404
