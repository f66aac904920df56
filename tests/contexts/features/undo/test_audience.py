"""An undo shows nothing to people who could not see it before."""

import os
import random
import re

import pytest
from django.urls import reverse

from accounts.tenancy import owner_scope
from contexts.changes.models import Change
from contexts.core.access import Tier
from contexts.features.undo.services import redo, undo_actor
from contexts.kinds.notes.services import set_note_tier
from contexts.kinds.pages.services.fact_review import move_fact
from tests.agents import agent_for

pytestmark = pytest.mark.usefixtures("no_model")

PAGE = {"source": "profile", "slug": "facts"}
PRIVATE, PUBLIC = (f"---\nvisibility: {tier}\n---\n" for tier in ("private", "public"))


@pytest.fixture
def agent(owner):
    return agent_for(owner, "*:publish")


@pytest.fixture
def undo_it(agent, do):
    return lambda: do(undo_actor, actor=agent.access.actor)


@pytest.fixture
def seen(owner):
    """What the public reads on a page."""
    reader = agent_for(owner, "*:read:public")
    return lambda slug="facts": reader.get_page(source="profile", slug=slug).get("markdown", "")


def text(me):
    return me.get_page(**PAGE)["markdown"]


def edit(who, search, replace):
    edits = [{"search": search, "replace": replace}]
    assert who.edit_page(**PAGE, hash=who.get_page(**PAGE)["hash"], edits=edits)["status"] == "saved"


@pytest.mark.parametrize("way", ["wrong", "ended", "key"])
def test_a_fact_does_not_return_to_a_page_that_has_been_shared_since(me, agent, undo_it, seen, way):
    me.put_page(**PAGE, markdown=PRIVATE)
    fact = me.remember(statement="Has gout", key="health")["id"]
    agent.remember(statement="Is well", key="health") if way == "key" else agent.forget(id=fact, outcome=way)
    agent.remember(statement="Is junk")
    edit(me, PRIVATE, PUBLIC)
    named = [left.statement for left in undo_it().details]
    assert (named, "gout" in seen(), "junk" in seen()) == (["Is well" if way == "key" else "Has gout"], False, False)
    edit(me, PUBLIC, PRIVATE)
    assert undo_it().left == []
    assert [fact["statement"] for fact in me.recall(include_past=True)["facts"]] == ["Has gout"]


def test_an_earlier_wording_does_not_follow_its_fact_to_a_wider_page(me, agent, do, undo_it, seen):
    fact = me.remember(statement="Left after a row")["id"]
    edit(agent, "after a row", "in 2020")
    me.put_page(source="profile", slug="cv", markdown=PUBLIC)
    do(move_fact, id=fact, to="profile/cv")
    assert undo_it().left == ["profile/cv"]
    assert "Left in 2020" in seen("cv")


def test_a_line_does_not_return_to_a_page_that_has_been_shared_since(me, agent, undo_it, seen):
    me.put_page(**PAGE, markdown=f"{PRIVATE}欠了债\n\nSails\n")
    edit(agent, "欠了债\n\n", "")
    edit(agent, "Sails\n", "Sails\nJunk\n")
    edit(me, PRIVATE, PUBLIC)
    assert (undo_it().left, seen()) == (["profile/facts"], "Sails\n")


@pytest.mark.parametrize("tier", [PRIVATE, PUBLIC])
def test_words_return_to_the_audience_that_had_them(me, agent, undo_it, tier):
    me.put_page(**PAGE, markdown=f"{tier}Sails\n")
    agent.forget(id=me.remember(statement="Has gout")["id"])
    edit(agent, f"{tier}Sails\n", PUBLIC)
    me.remember(statement="Swims")
    assert undo_it().left == []
    assert (text(me).startswith(f"{tier}Sails\n"), "gout" in text(me)) == (True, True)


@pytest.mark.parametrize("later", ["fact", "line", "vouched fact", "fact that the agent forgot"])
def test_a_page_stays_private_if_it_has_gained_words_meanwhile(me, agent, undo_it, seen, later):
    me.put_page(**PAGE, markdown=f"{PUBLIC}Sails\n\nRows\n")
    edit(agent, f"{PUBLIC}Sails", "Junk")
    if later == "vouched fact":
        agent.remember(statement="Has gout")
    if later == "line":
        edit(me, "Rows\n", "Rows\nHas gout\n")
    else:
        fact = me.remember(statement="Has gout")["id"]
    if later == "fact that the agent forgot":
        agent.forget(id=fact)
    assert any("could not see" in left.reason for left in undo_it().details)
    assert (seen(), "Sails" in text(me), "gout" in text(me)) == ("", True, True)


def test_words_that_the_owner_wrote_in_a_comment_stay_in_it(me, agent, undo_it, seen):
    me.put_page(**PAGE, markdown=f"{PUBLIC}Sails\n")
    edit(agent, "Sails\n", "<!--\nSails\n-->\n")
    edit(me, "Sails\n", "Sails\nHas gout\n")
    assert (undo_it().left, "gout" in seen()) == (["profile/facts"], False)


def test_an_untouched_page_is_shared_again_and_the_owner_is_told_first(owner, me, agent, signed_in, seen):
    me.put_page(**PAGE, markdown=f"{PUBLIC}Sails\n")
    edit(agent, PUBLIC, PRIVATE)
    with owner_scope(owner.pk):
        url = reverse("changes:change", args=[Change.objects.latest("pk").pk])
    for preview in (url, reverse("changes:undo", args=[agent.access.actor.pk])):
        assert "More people will see this." in signed_in.get(preview).text
    assert "is shared again" in signed_in.post(url, follow=True).text
    assert seen() == "Sails\n"


@pytest.mark.parametrize("shared_by", ["owner", "agent"])
def test_taking_an_undo_back_shows_nothing_new(me, agent, do, undo_it, seen, shared_by):
    me.put_page(**PAGE, markdown=f"{PRIVATE}Sails\n")
    agent.remember(statement="Has gout") if shared_by == "owner" else edit(agent, PRIVATE, PUBLIC)
    batch = undo_it().batch
    edit(me, PRIVATE, PUBLIC) if shared_by == "owner" else me.remember(statement="Has gout")
    assert (do(redo, batch=batch).left, "gout" in seen()) == (["profile/facts"], False)


def test_a_removed_note_does_not_return_to_a_wider_tier(me, agent, do, undo_it):
    note = me.capture_fragment(content="Quit", type="idea")["id"]
    agent.remove_fragment(id=note)
    do(set_note_tier, id=note, tier=Tier.FRIEND)
    assert undo_it().left == [note]


def test_a_version_returns_with_its_own_tier_and_the_trash_shows_a_wider_one(me, signed_in, seen):
    private = me.put_page(**PAGE, markdown=f"{PRIVATE}Has gout\n")["hash"]
    public = me.put_page(**PAGE, markdown=f"{PUBLIC}Sails\n")["hash"]
    me.delete_page(**PAGE)
    assert "Public" in signed_in.get(reverse("pages:trash")).text.partition("profile/facts</span>")[2][:600]
    for hash, warns in ((public, True), (private, False)):
        shown = signed_in.get(reverse("pages:version", args=["profile", "facts", hash])).text
        assert ("More people would see the page" in shown) == warns
    me.restore_page(**PAGE)
    me.revert_version(**PAGE, hash=private)
    assert seen() == ""


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORY_SEEDS", "2"))))
def test_in_any_order_an_undo_shows_only_what_was_shown_once(me, agent, do, undo_it, seen, seed):
    choose = random.Random(seed).choice
    me.put_page(**PAGE, markdown=f"{choose([PRIVATE, PUBLIC])}w0\n")
    undos, shown = [], set(re.findall(r"w\d+", seen()))
    for number in range(1, 40):
        who, now, word = choose([me, agent, agent]), text(me), f"w{number}"
        facts, lines = me.recall()["facts"], re.findall(r"^w\d+\n", now, re.MULTILINE)
        move = choose(["tier", "tier", "line", "cut", "fact", "key", "forget", "undo", "redo"])
        if move == "tier":
            edit(who, *((PUBLIC, PRIVATE) if PUBLIC in now else (PRIVATE, PUBLIC)))
        elif move == "line":
            edit(who, head := PUBLIC if PUBLIC in now else PRIVATE, f"{head}{word}\n")
        elif move == "cut" and lines:
            edit(who, f"\n{choose(lines)}", "\n")
        elif move in ("fact", "key"):
            who.remember(statement=word, key="home" if move == "key" else "")
        elif move == "forget" and facts:
            who.forget(id=choose(facts)["id"], outcome=choose(["wrong", "ended"]))
        elif move == "undo" and (undone := undo_it()).changed:
            undos.append(undone.batch)
        elif move == "redo" and undos:
            do(redo, batch=undos.pop())
        words = set(re.findall(r"w\d+", seen()))
        assert move not in ("undo", "redo") or words <= shown
        shown |= words
