"""Suggestions about facts, accepted after the facts have changed."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts.tenancy import owner_scope
from contexts.changes.services.suggestions import accept_all, reject_all
from contexts.features.undo.services import undo_actor
from contexts.kinds.pages.services.fact_review import correct_fact, move_fact
from tests.agents import agent_for
from tests.contexts.changes.inbox import press_accept

pytestmark = pytest.mark.usefixtures("no_model")


@pytest.fixture
def asker(owner):
    return agent_for(owner, "*:suggest")


@pytest.fixture
def other_asker(owner):
    return agent_for(owner, "*:suggest", label="Other")


def id_of(answer):
    return answer["approval_url"].split("/")[-2]


@pytest.fixture
def decide(owner, me):
    def call(function, *answers):
        with owner_scope(owner.pk):
            return function(me.access, ids=[id_of(answer) for answer in answers])

    return call


def current(me):
    return sorted(fact["statement"] for fact in me.recall()["facts"])


def past(me):
    return sorted(fact["statement"] for fact in me.recall(include_past=True)["facts"] if fact["ended"])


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


@pytest.mark.parametrize("outcome", ["wrong", "ended"])
@pytest.mark.parametrize("way", ["forget", "replaces", "key"])
def test_ending_a_fact_that_is_over_already_leaves_it_as_it_is(me, asker, decide, way, outcome):
    old = me.remember(statement="Lives in Lisbon", key="home", since="2020")["id"]
    if way == "forget":
        suggested = asker.forget(id=old, outcome="ended")
    else:
        ending = {"replaces": [old]} if way == "replaces" else {"key": "home"}
        suggested = asker.remember(statement="Lives in Porto", since="2024", **ending)
    me.forget(id=old, outcome=outcome)
    assert decide(accept_all, suggested) == (1, [])
    assert current(me) == ([] if way == "forget" else ["Lives in Porto"])
    assert past(me) == ([] if outcome == "wrong" else ["Lives in Lisbon"])


def test_a_suggestion_about_a_fact_that_was_reworded_waits(owner, me, asker, decide):
    page = {"source": "profile", "slug": "habits"}
    hash = me.put_page(**page, markdown="## Facts\n- statement: Smokes\n")["hash"]
    typed, moved = me.recall()["facts"][0]["id"], me.remember(statement="Drives")["id"]
    suggested = [asker.forget(id=id, outcome="ended") for id in (typed, moved)]
    me.put_page(**page, markdown="## Facts\n- statement: Smokes a pipe\n", hash=hash)
    with owner_scope(owner.pk):
        correct_fact(me.access, id=moved, statement="Drives a van", entity="", key="", valid_until="")
        move_fact(me.access, id=moved, to="career/work")
    assert decide(accept_all, *suggested)[0] == 0
    assert (current(me), past(me)) == (["Drives a van", "Smokes a pipe"], [])


def test_a_suggestion_to_remove_a_fact_that_has_ended_since_removes_it(me, asker, decide):
    smokes = me.remember(statement="Smokes")["id"]
    suggested = asker.forget(id=smokes)
    me.forget(id=smokes, outcome="ended")
    assert (decide(accept_all, suggested), past(me)) == ((1, []), [])


@pytest.mark.parametrize("earlier", [None, "Lives in Lisbon"])
@pytest.mark.parametrize("key", ["", "home"])
def test_a_fact_that_two_agents_suggest_is_stored_once(me, asker, other_asker, decide, key, earlier):
    if earlier:
        me.remember(statement=earlier, key=key)
    suggested = [agent.remember(statement="Lives in Porto", key=key) for agent in (asker, other_asker)]
    assert decide(accept_all, *suggested) == (2, [])
    assert current(me) == ([earlier] if earlier and not key else []) + ["Lives in Porto"]
    assert past(me) == ([earlier] if earlier and key else [])


def test_a_fact_suggested_again_brings_only_what_it_adds(me, asker, decide):
    old = me.remember(statement="Lives in Lisbon", since="2020")["id"]
    first = asker.remember(statement="Lives in Porto")
    again = asker.remember(statement="Lives in Porto", since="2024", always=True, replaces=[old])
    assert decide(accept_all, first, again) == (2, [])
    (fact,) = me.recall()["facts"]
    assert (fact["id"], fact["since"], fact["always"], past(me)) == (first["id"], "2024", True, ["Lives in Lisbon"])


def test_a_fact_that_another_page_has_gained_makes_no_page(me, asker, decide, signed_in):
    same, marked = asker.remember(statement="喝茶"), asker.remember(statement="喝茶", always=True)
    me.remember(statement="喝茶", slug="food")
    assert signed_in.get(same["approval_url"]).status_code == 200
    assert decide(accept_all, same, marked) == (1, ["The fact is now on profile/food."])
    assert ([page["slug"] for page in me.list_pages()["pages"]], current(me)) == (["food"], ["喝茶"])


def test_a_fact_that_leaves_a_full_page_is_no_repeat_of_itself(me, asker, decide, settings):
    me.remember(statement="Smokes")
    me.remember(statement="Drives a van that is older than both of the children")
    settings.ONESELF_PAGE_BYTES = len(me.get_page(source="profile", slug="facts")["markdown"]) + 5
    suggested = asker.remember(statement="Smokes", always=True)
    assert decide(accept_all, suggested) == (1, [])
    assert [fact["id"].partition("#")[0] for fact in me.recall()["facts"] if fact["always"]] == ["profile/facts-2"]


def test_a_fact_that_two_agents_suggested_goes_with_the_last_of_them(owner, me, asker, other_asker, signed_in):
    ids = [id_of(agent.remember(statement="Smokes")) for agent in (asker, other_asker)]
    take_back = press_accept(signed_in, *ids)
    take_back()
    assert current(me) == []
    press_accept(signed_in, *ids)
    for agent, left in ((asker, ["Smokes"]), (other_asker, [])):
        with owner_scope(owner.pk):
            undo_actor(me.access, actor=agent.access.actor)
        assert current(me) == left


def test_a_key_that_another_page_has_taken_waits(me, asker, decide):
    suggested = asker.remember(statement="Lives in Porto", key="home")
    me.remember(statement="Lives in Lisbon", key="home", slug="about")
    assert (decide(accept_all, suggested)[0], current(me)) == (0, ["Lives in Lisbon"])


def test_events_suggested_for_a_new_page_all_join_it(me, asker, decide):
    titles = ["Moved", "Married"]
    suggested = [asker.add_timeline_entry(source="profile", slug="life", date="2020", title=one) for one in titles]
    assert decide(accept_all, *suggested) == (2, [])
    assert [entry["title"] for entry in me.get_timeline()["entries"]] == titles


@pytest.mark.parametrize("key", ["", "home"])
def test_another_date_is_another_suggestion_but_another_day_is_a_retry(me, asker, decide, key):
    me.remember(statement="Lives in Lisbon", key=key, since="2010")

    def suggest():
        return [asker.remember(statement="Lives in Porto", key=key, since=since) for since in (None, "2020", "2019")]

    first = suggest()
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        assert [(one["id"], id_of(one)) for one in suggest()] == [(one["id"], id_of(one)) for one in first]
    assert decide(reject_all, first[0], first[1]) == 2
    assert asker.remember(statement="Lives in Porto", key=key, since="2018")["status"] == "duplicate"
    assert decide(accept_all, first[2]) == (1, [])
    assert [fact["since"] for fact in me.recall()["facts"] if "Porto" in fact["statement"]] == ["2019"]


def test_a_repeat_of_a_typed_fact_that_cannot_be_rewritten_waits(me, asker, decide, signed_in):
    suggested = asker.remember(statement="Smokes", always=True)
    me.put_page(source="profile", slug="facts", markdown="## Facts\n- statement: Smokes\n  quote: I\u2028do\x0b so\n")
    assert signed_in.get(suggested["approval_url"]).status_code == 200
    assert decide(accept_all, suggested)[0] == 0
