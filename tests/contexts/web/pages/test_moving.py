import re

import pytest

from accounts.tenancy import owner_scope
from contexts.kinds.pages.models import Fact, Page
from tests.agents import agent_for


def put(me, item, text):
    source, slug = item.split("/")
    return me.put_page(source=source, slug=slug, markdown=text)


def text_of(me, item):
    return me.fetch(id=item).get("text")


def move(client, item, to):
    source, slug = to.split("/")
    return client.post(f"/app/pages/{item}/move/", {"source": source, "slug": slug})


def test_links_follow_a_moved_page_and_its_own_still_lead_where_they_did(signed_in, me):
    put(me, "profile/cv", "See [[home]], [[career/home]] and [[cv]].")
    put(me, "profile/home", "My [[cv#2020|résumé]], and `[[cv]]` as code.")
    put(me, "career/home", "[[profile/cv]]")

    assert move(signed_in, "profile/cv", "career/My CV").url == "/app/pages/career/my-cv/"

    assert text_of(me, "career/my-cv") == "See [[profile/home]], [[career/home]] and [[career/my-cv]]."
    assert text_of(me, "profile/home") == "My [[career/my-cv#2020|résumé]], and `[[cv]]` as code."
    assert text_of(me, "career/home") == "[[career/my-cv]]"
    assert text_of(me, "profile/cv") is None
    assert signed_in.get("/app/pages/profile/cv/").url == "/app/pages/career/my-cv/"


def test_a_renamed_page_keeps_its_history_and_its_facts_their_authors(signed_in, me, owner):
    first = put(me, "profile/old", "First")["hash"]
    agent_for(owner, "profile:write", label="Helper").remember(statement="Keeps bees", slug="old")

    move(signed_in, "profile/old", "profile/new")

    assert me.get_versions(source="profile", slug="new", hash=first)["markdown"] == "First"
    assert "First" in signed_in.get(f"/app/pages/profile/old/history/{first}/", follow=True).text
    with owner_scope(owner.pk):
        assert Fact.objects.get().author.label == "Helper"


def test_earlier_versions_do_not_reach_the_writers_of_another_source(signed_in, me, owner):
    secret = put(me, "health/knee", "The whole diagnosis")["hash"]
    put(me, "health/knee", "Avoid stairs")

    move(signed_in, "health/knee", "profile/knee")

    agent = agent_for(owner, "profile:write")
    assert agent.get_page(source="profile", slug="knee")["markdown"] == "Avoid stairs"
    assert agent.get_versions(source="profile", slug="knee", hash=secret)["error"] == "not_found"
    assert "The whole diagnosis" in signed_in.get("/app/pages/profile/knee/history/").text


@pytest.mark.parametrize(("to", "cause"), [("profile/b", "already a page"), ("profile/a.b", "cannot be a name")])
def test_a_name_that_cannot_be_had_changes_nothing(signed_in, me, to, cause):
    put(me, "profile/a", "A")
    put(me, "profile/b", "B")
    assert cause in move(signed_in, "profile/a", to).text
    assert (text_of(me, "profile/a"), text_of(me, "profile/b")) == ("A", "B")


def test_moving_is_no_way_out_of_moderation(signed_in, me, owner):
    put(me, "profile/a", "A")
    with owner_scope(owner.pk):
        Page.objects.update(moderated=True)
    assert "A moderator has hidden" in move(signed_in, "profile/a", "profile/b").text
    assert text_of(me, "profile/b") is None


def test_history_names_each_move_and_none_leaves_a_copy_in_the_trash(signed_in, me, owner):
    put(me, "profile/a", "A")
    for item, to in [("profile/a", "profile/b"), ("profile/b", "career/c"), ("career/c", "profile/a")]:
        move(signed_in, item, to)
    history = signed_in.get("/app/pages/profile/a/history/").text
    assert re.findall(r"Moved from (\S+)", history) == ["career/c", "profile/b", "profile/a"]
    with owner_scope(owner.pk):
        assert Page.with_deleted.count() == 1
