"""Suggestions that end, mark or forget a fact."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts.tenancy import owner_scope
from contexts.changes.services.suggestions import accept_all, reject_all
from contexts.kinds.pages.services.fact_review import move_fact
from tests.agents import agent_for

pytestmark = pytest.mark.usefixtures("no_model")


@pytest.fixture
def asker(owner):
    return agent_for(owner, "*:suggest")


@pytest.fixture
def decide(owner, me):
    def call(function, *answers):
        with owner_scope(owner.pk):
            return function(me.access, ids=[answer["approval_url"].split("/")[-2] for answer in answers])

    return call


def current(me):
    return sorted(fact["statement"] for fact in me.recall()["facts"])


@pytest.mark.parametrize("change", ["end", "mark"])
def test_the_same_change_to_another_fact_is_another_suggestion(me, asker, decide, change):
    ids = {words: me.remember(statement=words)["id"] for words in ("Smokes", "喝咖啡", "Drives")}

    def suggest(words):
        if change == "end":
            return asker.forget(id=ids[words], outcome="ended")
        return asker.remember(statement=words, always=True)

    decide(reject_all, suggest("Drives"))
    first, second = suggest("Smokes"), suggest("喝咖啡")
    assert (first["status"], suggest("Smokes")["approval_url"]) == ("pending", first["approval_url"])
    assert decide(accept_all, first, second) == (2, [])
    assert [fact["statement"] for fact in me.recall()["facts"] if not fact["always"]] == ["Drives"]


def test_a_rejected_ending_does_not_come_back_on_another_day(me, asker, decide):
    smokes, drives = (me.remember(statement=words)["id"] for words in ("Smokes", "Drives"))
    decide(reject_all, asker.forget(id=smokes, outcome="ended"))
    me.forget(id=drives, outcome="ended")
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        assert asker.forget(id=smokes, outcome="ended")["status"] == "duplicate"


@pytest.mark.parametrize("outcome", ["wrong", "ended"])
def test_a_suggestion_about_a_fact_that_has_moved_waits_and_says_where_it_is(owner, me, asker, decide, outcome):
    moved, forgotten = (me.remember(statement=words)["id"] for words in ("Smokes", "Drives"))
    suggested = [asker.forget(id=moved, outcome=outcome), asker.forget(id=forgotten)]
    me.forget(id=forgotten)
    with owner_scope(owner.pk):
        move_fact(me.access, id=moved, to="health/habits")
    accepted, reasons = decide(accept_all, *suggested)
    assert (accepted, ["health/habits" in reason for reason in reasons]) == (1, [True])
    assert len(me.recall(include_past=True)["facts"]) == 1


def test_one_key_in_two_projects_is_no_clash_but_in_two_spellings_it_is(me, asker, decide):
    runners = [asker.remember(statement=f"Tests with {name}", key="runner", project=name) for name in ("jest", "tox")]
    assert decide(accept_all, *runners) == (2, [])
    homes = [asker.remember(statement=f"Lives in {city}", key=key) for city, key in (("A", "home"), ("B", "Home"))]
    assert decide(accept_all, *homes)[0] == 1
    assert current(me) == ["Lives in A", "Tests with jest", "Tests with tox"]
