from datetime import datetime, timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.errors import Forbidden
from accounts.tenancy import owner_scope
from publicsite.sites.models import Activation
from publicsite.sites.services.activations import put_live
from publicsite.sites.services.releases import delete_release
from tests.agents import agent_for, as_owner, grant_key
from tests.publicsite.people import publish
from tests.publicsite.sites.builder import go_live, path_of, put

APPROVE = {"action": "approve"}


@pytest.fixture
def agent(owner):
    return agent_for(owner, "*:publish", site_write=True, label="Site builder")


def ask(agent, text="New"):
    id = put(agent, {"index.html": text})["id"]
    return id, path_of(agent.activate_site(release_id=id)["approval_url"])


def live(agent):
    return agent.list_sites()["live_release_id"]


def test_nothing_changes_until_the_owner_approves(signed_in, owner, agent):
    home, id = publish(owner), put(agent)["id"]
    asked = agent.activate_site(release_id=id)
    lasts = datetime.fromisoformat(asked["expires_at"]) - timezone.now()
    assert (asked["status"], round(lasts / timedelta(minutes=1))) == ("pending", 15)

    approval = path_of(asked["approval_url"])
    assert approval in signed_in.get("/app/inbox/").text
    assert all(shown in signed_in.get(approval).text for shown in ("Site builder", "index.html", id))
    assert (live(agent), Client().get(f"/sites/{owner.handle}/{id}/").status_code) == (None, 404)
    assert "<iframe" not in Client().get(home).text

    signed_in.post(approval, APPROVE)
    assert (live(agent), Client().get(f"/sites/{owner.handle}/{id}/").status_code) == (id, 200)
    assert f"/sites/{owner.handle}/{id}/" in Client().get(home).text
    assert approval not in signed_in.get("/app/").text


def test_an_expired_request_cannot_be_approved(signed_in, owner, agent):
    id, approval = ask(agent)
    with owner_scope(owner.pk):
        Activation.objects.update(expires_at=timezone.now())
    assert "nothing was changed" in signed_in.post(approval, APPROVE, follow=True).text
    assert live(agent) is None
    assert 'value="approve"' not in signed_in.get(approval).text

    _, again = ask(agent)
    assert again != approval
    signed_in.post(again, APPROVE)
    assert live(agent) == id


def test_only_the_signed_in_owner_answers(owner, stranger, agent):
    id, approval = ask(agent)
    with_key = Client(headers={"X-Api-Key": grant_key(owner, "*:publish", site_write=True)[1]})
    another, forged = Client(), Client(enforce_csrf_checks=True)
    another.force_login(stranger)
    forged.force_login(owner)
    for path in (approval, f"/app/public/site/releases/{id}/"):
        assert [each.post(path, APPROVE).status_code for each in (with_key, another, forged)] == [302, 404, 403]
    assert as_owner(stranger).activate_site(release_id=id)["error"] == "not_found"
    with owner_scope(owner.pk):
        for deed in (put_live, delete_release):
            with pytest.raises(Forbidden):
                deed(agent.access, id=id)
    assert live(agent) is None


def test_an_approval_is_for_the_release_that_was_asked_for(signed_in, agent):
    asked, approval = ask(agent)
    put(agent, {"index.html": "Uploaded while the owner was looking"})
    assert ask(agent) == (asked, approval)
    signed_in.post(approval, APPROVE)
    assert live(agent) == asked


def test_a_request_that_was_declined_or_replaced_stays_so(signed_in, agent):
    _, declined = ask(agent, "First")
    signed_in.post(declined, {"action": "decline"})
    _, replaced = ask(agent, "Second")
    ask(agent, "Third")
    for approval in (declined, replaced):
        signed_in.post(approval, APPROVE)
        assert live(agent) is None


def test_going_back_needs_an_approval_of_its_own(signed_in, owner, agent):
    old, used_up = ask(agent, "Old")
    signed_in.post(used_up, APPROVE)
    new = go_live(owner, {"index.html": "New"})
    _, approval = ask(agent, "Old")
    signed_in.post(used_up, APPROVE)
    assert live(agent) == new
    signed_in.post(approval, APPROVE)
    assert live(agent) == old


def test_the_live_release_can_be_deleted_only_once_it_is_down(signed_in, owner, me):
    id = go_live(owner)
    signed_in.post(f"/app/public/site/releases/{id}/delete/")
    assert live(me) == id
    signed_in.post("/app/public/site/take-down/")
    assert live(me) is None
    signed_in.post(f"/app/public/site/releases/{id}/delete/")
    assert me.list_sites()["releases"] == []
