"""What the owner did to a fact after an agent's change outlasts the undoing of that change."""

import pytest

from contexts.features.undo.services import redo, undo_actor
from contexts.kinds.pages.services.fact_review import confirm_fact, correct_fact, end_fact, set_always
from tests.agents import agent_for

pytestmark = pytest.mark.usefixtures("no_model")

FACTS = {"source": "profile", "slug": "facts"}


@pytest.fixture
def agent(owner):
    return agent_for(owner, "*:write")


@pytest.fixture
def undo_it(agent, do):
    return lambda: do(undo_actor, actor=agent.access.actor)


def facts(me, *fields):
    found = me.recall(include_past=True)["facts"]
    return {fact["statement"]: tuple(fact[field] for field in fields) for fact in found}


def text(me):
    return me.get_page(**FACTS)["markdown"]


def edit(who, search, replace):
    edits = [{"search": search, "replace": replace}]
    assert who.edit_page(**FACTS, hash=who.get_page(**FACTS)["hash"], edits=edits)["status"] == "saved"


@pytest.mark.parametrize(
    ("function", "arguments", "expected"),
    [
        (end_fact, {"on": "2024"}, ("2024", False, None, None)),
        (set_always, {"always": True}, (None, True, None, None)),
        (confirm_fact, {}, (None, False, 1, None)),
    ],
)
def test_only_the_fields_that_the_agent_set_go_back(me, agent, do, undo_it, function, arguments, expected):
    fact = me.remember(statement="Smokes", since="2020")["id"]
    agent.remember(statement="Smokes", confidence=0.5, valid_until="2999")
    do(function, id=fact, **arguments)
    assert undo_it().left == []
    assert facts(me, "ended", "always", "confidence", "valid_until") == {"Smokes": expected}


def test_a_past_value_returns_with_the_date_that_the_owner_gave_it(me, agent, do, undo_it):
    home = me.remember(statement="住在杭州", key="home", since="2020")["id"]
    agent.remember(statement="住在火星", key="home")
    (past,) = (id for (id,) in facts(me, "id").values() if id != home)
    do(correct_fact, id=past, statement="住在杭州", entity="", key="home", valid_until="", since="2015")
    undo_it()
    assert facts(me, "id", "since", "ended") == {"住在杭州": (home, "2015", None)}


def test_a_later_value_that_has_ended_stays_and_the_first_stays_past(me, agent, do, undo_it):
    job = me.remember(statement="Works at Acme", key="job", since="2010")["id"]
    agent.remember(statement="Works on Mars", key="job", since="2015")
    me.remember(statement="Works at Globex", key="job", since="2020")
    do(end_fact, id=job, on="2024")
    undo_it()
    assert facts(me, "ended") == {"Works at Acme": ("2015",), "Works at Globex": ("2024",)}


@pytest.mark.parametrize("change", ["words", "date"])
def test_an_ended_fact_that_the_owner_has_corrected_stays_and_is_named(me, agent, do, undo_it, change):
    fact = me.remember(statement="Smokes", since="2020")["id"]
    agent.forget(id=fact, outcome="ended")
    if change == "words":
        do(correct_fact, id=fact, statement="Smoked a pipe", entity="", key="", valid_until="")
    else:
        do(end_fact, id=fact, on="2022")
    before = text(me)
    assert (undo_it().left, text(me)) == (["profile/facts"], before)


@pytest.mark.parametrize("removal", ["forget", "delete_page"])
def test_a_fact_returns_with_the_line_that_the_owner_added_to_it(me, agent, undo_it, removal):
    fact = me.remember(statement="Led the launch", since="2020")["id"]
    edit(me, "  since: 2020\n", "  since: 2020\n  note: with Priya\n")
    agent.call(removal, {"id": fact} if removal == "forget" else FACTS)
    undo_it()
    assert "  note: with Priya\n" in text(me)


@pytest.mark.parametrize("always", [False, True])
def test_a_line_that_the_agent_added_to_a_fact_goes(me, agent, do, undo_it, always):
    fact = me.remember(statement="Led the launch", since="2020")["id"]
    edit(agent, "  since: 2020\n", "  since: 2020\n  note: junk\n")
    me.remember(statement="Likes tea")
    do(set_always, id=fact, always=always)
    batch = undo_it().batch
    assert ("junk" in text(me), facts(me, "always")["Led the launch"]) == (False, (always,))
    do(redo, batch=batch)
    assert "  note: junk\n" in text(me)


def test_a_page_that_an_undo_has_overfilled_can_still_lose_facts(me, agent, undo_it, settings):
    first, *_rest = [me.remember(statement=f"Fact {number}")["id"] for number in range(6)]
    settings.ONESELF_PAGE_BYTES = len(text(me))
    agent.delete_page(**FACTS)
    me.remember(statement="Has a cat, a dog and a parrot, which together take more room than any one of the others")
    undo_it()
    assert len(text(me)) > settings.ONESELF_PAGE_BYTES
    assert me.forget(id=first)["status"] == "saved"
    assert me.put_page(**FACTS, markdown=text(me) + "More")["error"] == "payload_too_large"


def test_a_fact_that_the_owner_restored_and_then_forgot_stays_forgotten(me, agent, undo_it):
    wrong, _true = (me.remember(statement=words)["id"] for words in ("Smokes", "Swims"))
    agent.delete_page(**FACTS)
    me.restore_page(**FACTS)
    me.forget(id=wrong)
    undo_it()
    assert list(facts(me)) == ["Swims"]


def test_an_ended_fact_whose_key_is_taken_stays_past(me, agent, undo_it):
    agent.forget(id=me.remember(statement="Lives in Oslo", key="home", since="2020")["id"], outcome="ended")
    me.remember(statement="Lives in Bergen", key="home")
    before = text(me)
    assert ([left.statement for left in undo_it().details], text(me)) == (["Lives in Oslo"], before)


def test_an_undone_fact_that_the_owner_restored_survives_the_undoing_of_another_agent(owner, me, agent, do, undo_it):
    fact = agent.remember(statement="Swims")["id"]
    undo_it()
    me.restore_page(**FACTS)
    second = agent_for(owner, "*:write")
    second.forget(id=fact)
    do(undo_actor, actor=second.access.actor)
    assert list(facts(me)) == ["Swims"]


@pytest.mark.parametrize("slug", ["facts", "places"])
def test_a_key_goes_to_the_fact_that_has_its_words_and_an_undo_gives_it_back(me, agent, undo_it, slug):
    me.remember(statement="Lives in Oslo", key="home", since="2010", always=True)
    porto = me.remember(statement="Lives in Porto", since="2020", slug=slug)["id"]
    before = facts(me, "id", "key", "ended", "always")
    answer = agent.remember(statement="Lives in Porto", key="home")
    assert (answer["id"], answer["replaced"], len(me.recall()["facts"])) == (porto, "Lives in Oslo", 1)
    assert facts(me, "ended", "always") == {"Lives in Oslo": ("2020", True), "Lives in Porto": (None, True)}
    assert (undo_it().left, facts(me, "id", "key", "ended", "always")) == ([], before)


def test_a_key_stays_with_a_value_that_is_dated_later(me):
    me.remember(statement="Lives in Oslo", key="home", since="2024")
    me.remember(statement="Lives in Porto", since="2020")
    me.remember(statement="Lives in Porto", key="home", since="2020")
    assert [fact["statement"] for fact in me.recall()["facts"] if fact["key"]] == ["Lives in Oslo"]
