"""The facts in a briefing, and those that a prompt gets."""

import re

import pytest

from accounts.tenancy import owner_scope
from contexts.features.briefing.prompts import relevant_facts
from contexts.search.embedding import embed_query
from tests.agents import agent_for, as_owner
from tests.cast import make_user

ALLERGY, STYLE, GARDEN = "Has a severe allergy to hazelnuts", "回答要简短，不要寒暄", "The back yard is shady and damp"


def section(briefing, heading):
    return next((part for part in briefing["markdown"].split("\n## ") if part.startswith(heading)), "")


@pytest.fixture(scope="module")
def crowded(django_db_setup, django_db_blocker, model):
    """The facts that matter are the oldest."""
    with django_db_blocker.unblock():
        me = as_owner(make_user())
        for statement in ALLERGY, STYLE, GARDEN:
            me.remember(statement=statement, since="2021-03-09")
        for number in range(20):
            me.remember(statement=f"Enjoyed volume {number} of a long series of detective novels")
            me.remember(statement=f"Planted tulips, then wrote report {number} for the finance director", topic="work")
        return me


def test_essentials_come_first_though_nobody_marked_them(db, crowded):
    briefing = crowded.who_am_i(budget_tokens=400)

    assert set(section(briefing, "Always").splitlines()[1:]) == {f"- 2021-03: {ALLERGY}", f"- 2021-03: {STYLE}"}
    assert "fact_" not in briefing["markdown"]


def test_a_task_gets_what_it_needs_without_naming_it(db, crowded):
    briefing = crowded.who_am_i(topic="Which shrubs would do well outside?", budget_tokens=400)

    assert GARDEN in section(briefing, "Facts for this topic")
    assert ALLERGY in section(briefing, "Always")


def test_what_is_left_out_is_counted_by_subject(db, crowded):
    markdown = crowded.who_am_i(budget_tokens=400)["markdown"]

    left_out = {subject: int(count) for subject, count in re.findall(r"\b(work|leisure) (\d+)", markdown)}

    assert left_out == {"work": 20 - markdown.count("wrote report"), "leisure": 20 - markdown.count("Enjoyed volume")}


@pytest.mark.parametrize(
    ("prompt", "exclude", "gets_it"),
    [
        ("Which shrubs would do well outside?", False, True),
        ("Which shrubs would do well outside?", True, False),
        ("Why does this function return undefined?", False, None),
        ("yes please", False, None),
    ],
)
def test_a_prompt_gets_the_facts_that_it_needs_and_has_not_had(db, crowded, prompt, exclude, gets_it):
    had = [crowded.recall(query=GARDEN)["facts"][0]["id"]] * exclude
    vector = embed_query(prompt)
    with owner_scope(crowded.access.owner.pk):
        facts = relevant_facts(crowded.access, prompt=prompt, exclude=had, budget_tokens=100, vector=vector)

    assert (f"- 2021-03: {GARDEN}" in facts.markdown if facts.markdown else None) is gets_it


def test_with_no_model_what_was_said_explicitly_still_orders_the_briefing(me, no_model):
    me.remember(statement="Never phone him", always=True, since="2019")
    me.remember(statement="Bakes bread", topic="food", since="2024-05-02")
    me.remember(statement="Hates olives", topic="food", since="2024-05-20")
    for statement in "Is my sister", "Lives in Leeds":
        me.remember(statement=statement, entity="Ana", since="2023")
    me.remember(statement="Is a vet", entity="Tom", since="2022")
    ended = me.remember(statement="Smokes", since="2010")["id"]
    me.forget(id=ended, outcome="ended")

    briefing = me.who_am_i()

    assert section(briefing, "Always") == "Always keep in mind\n- 2019: Never phone him\n"
    assert section(briefing, "Facts") == (
        "Facts, by the month they began\n- 2022: Tom: Is a vet\n"
        "### Food\n- 2024-05: Hates olives | Bakes bread\n### Ana\n- 2023: Is my sister | Lives in Leeds\n"
    )


def test_each_agent_is_told_what_is_new_since_its_own_last_briefing(me, owner, no_model):
    returning, newcomer = agent_for(owner, "profile:read"), agent_for(owner, "profile:read")
    me.remember(statement="Likes tea")
    assert section(returning.who_am_i(), "New") == ""

    me.remember(statement="Once lived in Oslo", since="1999")

    assert section(newcomer.who_am_i(), "New") == ""
    assert section(returning.who_am_i(), "New").splitlines()[1:] == ["- 1999: Once lived in Oslo"]
    assert section(returning.who_am_i(), "New") == ""


def test_a_projects_facts_lead_its_briefing_and_no_other(me, owner, no_model):
    me.remember(statement="Likes tea")
    me.remember(statement="Tests run with tox", project="kite")
    agent = agent_for(owner, "profile:read", project_facts=True)

    markdown = agent.who_am_i(project="kite")["markdown"]

    assert markdown.index("## In the project kite") < markdown.index("tox") < markdown.index("Likes tea")
    assert "a project's facts" in markdown
    assert "tox" not in agent.who_am_i()["markdown"] + agent.who_am_i(project="other")["markdown"]


def test_an_agent_that_may_file_is_told_so(owner, no_model):
    for may_file in True, False:
        closing = section(agent_for(owner, "profile:write", file_sensitive=may_file).who_am_i(), "Where")
        assert ("health, finances" in closing) == may_file
