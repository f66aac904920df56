import pytest

from accounts.tenancy import owner_scope
from contexts.search.models import Signature
from contexts.search.ranking import rank
from tests.agents import agent_for
from tests.contexts.kinds.choices.asking import decide

PAGE = """\
---
title: Boats
---
I keep a kayak in the shed.

## Facts
- id: fact_01
  statement: Kayak permit is valid
  valid_until: 2020-01-01

## Timeline
- 2024-06 | Bought a kayak
"""


def ids_of(answer):
    return [found["id"] for found in answer["results"]]


def test_every_kind_of_result_can_be_fetched(me, no_model):
    me.put_page(source="profile", slug="boats", markdown=PAGE)
    me.capture_fragment(content="Paint the kayak", type="todo", said_at="2025-03-09T12:00:00Z")

    by_kind = {found["kind"]: found for found in me.search(q="kayak")["results"]}

    assert set(by_kind) == {"page", "fact", "timeline", "note"}
    assert all(me.fetch(id=found["id"])["url"] == found["url"] for found in by_kind.values())
    assert [kind for kind, found in by_kind.items() if found["expired"]] == ["fact"]
    assert (by_kind["fact"]["slug"], by_kind["note"]["date"]) == ("boats", "2025-03-09")
    assert ids_of(me.search(query="kayak", kind="fact")) == ["profile/boats#fact_01"]


def test_it_says_when_it_ran_on_keywords_alone(me, model, settings):
    assert me.search(query="tea")["keywords_only"] is False

    settings.ONESELF_EMBEDDING_MODEL = "off"

    answer = me.search(query="tea")
    assert answer["keywords_only"]
    assert "keywords alone" in answer["notice"]


def test_pages_of_results_follow_each_other_and_hold_at_most_fifty(me, no_model):
    facts = "".join(f"- id: fact_{number}\n  statement: Tea tin {number}\n" for number in range(60))
    me.put_page(source="profile", slug="tins", markdown=f"## Facts\n{facts}")

    first = me.search(query="tea", limit=500)
    second = me.search(query="tea", cursor=first["next_cursor"])

    assert len(me.search(query="tea")["results"]) == 20
    assert ids_of(first) + ids_of(second) == [f"profile/tins#fact_{number}" for number in range(60)]
    assert (len(first["results"]), second["next_cursor"]) == (50, None)


def test_a_source_narrows_a_grant_and_never_widens_it(me, owner, no_model):
    for source in ("career", "health"):
        me.put_page(source=source, slug="stress", markdown="Stress at work")
    agent = agent_for(owner, "career:read")

    assert ids_of(me.search(query="stress", source="health")) == ["health/stress"]
    assert agent.search(query="stress", source="health") == agent.search(query="stress", source="nowhere")
    assert ids_of(agent.search(query="stress")) == ["career/stress"]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"query": "  "}, "invalid"),
        ({"query": "a\x00"}, "invalid"),
        ({"query": "\ud800"}, "invalid"),
        ({"query": "x" * 20_000}, "payload_too_large"),
        ({"query": "tea", "kind": "poem"}, "invalid"),
        ({"query": "tea", "limit": 0}, "invalid"),
        ({"query": "tea", "cursor": "next"}, "invalid"),
    ],
)
def test_bad_arguments_are_refused(me, model, arguments, error):
    assert me.search(**arguments)["error"] == error


def test_remember_on_a_long_page_touches_one_passage(me, owner, no_model):
    facts = "".join(f"- id: fact_{number}\n  statement: Owns stamp {number}\n" for number in range(2000))
    me.put_page(source="profile", slug="facts", markdown=f"## Facts\n{facts}")
    with owner_scope(owner.pk):
        Signature.objects.update(model="already embedded")

    me.remember(statement="Keeps bees")

    with owner_scope(owner.pk):
        assert Signature.objects.filter(model="").count() == 1


def test_a_remembered_fact_is_found_by_meaning_before_any_worker_runs(me, model):
    me.remember(statement="Is allergic to peanuts")
    me.remember(statement="Keeps bees on the roof")

    assert me.recall(query="蜜蜂")["facts"][0]["statement"] == "Keeps bees on the roof"


def test_a_page_with_no_prose_is_found_by_its_title_and_by_nothing_else(owner, me, model, run_jobs):
    me.remember(statement="Has a daughter called Mia")
    run_jobs(owner, queue="embedding")

    assert "profile/facts" not in ids_of(me.search(query="my kid"))
    assert "profile/facts" in ids_of(me.search(query="facts"))


def test_a_dropped_goal_is_hinted_at(me, owner, no_model):
    goal = me.capture_fragment(content="I want to run a marathon", type="flag", tier="friend")["id"]
    me.remove_fragment(id=goal, reason="bad knee")

    answer = me.search(query="marathon")

    assert (answer["results"], answer["removed"]) == ([], [goal])
    assert "removed note" in answer["notice"]
    assert me.search(query="tea")["removed"] == []
    assert agent_for(owner, "notes:read:friend").search(query="marathon")["removed"] == []


@pytest.mark.parametrize("number", ["2080", "2020"])
def test_a_number_that_looks_like_a_year_finds_the_passage_that_holds_it(me, model, number):
    said = {"type": "moment", "said_at": "2019-05-01T12:00:00Z"}
    note = me.capture_fragment(content=f"Bought an RTX {number} for the desktop", **said)["id"]
    me.remember(statement="Wants an RTX 4090")

    assert ids_of(me.search(query=number))[0] == ids_of(me.search(query=f"RTX {number}"))[0] == note


@pytest.mark.parametrize(
    ("query", "years"),
    [
        ("what happened in 2020", {2020}),
        ("what happened since 2020", {2020, 2022, 2024}),
        ("what happened after 2020", {2022, 2024}),
        ("what happened before 2022", {2020}),
        ("what happened between 2020 and 2023", {2020, 2022}),
        ("2022年以来发生了什么", {2022, 2024}),
        ("从2020年到2023年做了什么", {2020, 2022}),
    ],
)
def test_a_query_may_name_a_stretch_of_time(me, no_model, query, years):
    for year, content in {2020: "Moved to Porto", 2022: "Got married", 2024: "Bought a flat"}.items():
        me.capture_fragment(content=content, type="moment", said_at=f"{year}-06-01T12:00:00Z")

    assert {int(found["date"][:4]) for found in me.search(query=query)["results"]} == years


def test_an_answered_choice_is_not_lowered_for_its_question_mark(me, no_model):
    for scope, mark in ("work", "?"), ("home", ""):
        decide(me, f"Which editor should I use for Python{mark}", "Vim", labels=("Vim", "Emacs"), scope=scope)

    with owner_scope(me.access.owner.pk):
        first, second = rank(me.access, query="Python editor", vector=None, kinds=["choice"], limit=2)
    assert first.score == second.score


def test_every_keyword_of_a_note_is_searched(me, no_model):
    keywords = [f"{letter * 24}" for letter in "abcdefghij"]
    note = me.capture_fragment(content="Holiday idea", type="moment", keywords=[*keywords, "zanzibar"])["id"]

    assert ids_of(me.search(query="zanzibar")) == [note]
