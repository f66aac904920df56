from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.tenancy import owner_scope
from contexts.changes.services.purge import destroy_items
from contexts.core.kind import kind_named
from contexts.kinds.choices.models import Question
from contexts.kinds.choices.services.questions import purge_questions
from tests.agents import agent_for
from tests.contexts.kinds.choices.asking import ask, decide

pytestmark = pytest.mark.usefixtures("no_model")


def test_only_the_grant_that_asked_records_and_only_once(owner, stranger, agent):
    asked = ask(agent, "Tea?")
    for other in (agent_for(owner, "choices:write"), agent_for(stranger, "choices:write")):
        assert other.record_choice(id=asked["id"], choice="No")["error"] == "not_found"

    recorded = agent.record_choice(id=asked["id"], choice="Yes", note="green")

    assert (recorded["source"], recorded["status"], recorded["id"]) == ("user", "saved", asked["id"])
    assert agent.record_choice(id=asked["id"], choice="No")["error"] == "conflict"
    assert agent.fetch(id=asked["id"])["text"].endswith("Yes\nNote: green")


def test_asking_twice_leaves_one_question(agent):
    first, again = ask(agent, "Tea?"), ask(agent, "tea")
    assert (again["status"], again["id"], again["answer_url"]) == ("duplicate", first["id"], first["answer_url"])


def test_two_agents_that_asked_at_once_leave_one_choice(owner, agent):
    other = agent_for(owner, "choices:write")
    ours, theirs = ask(agent, "Tea?"), ask(other, "Tea?")
    agent.record_choice(id=ours["id"], choice="Yes")
    other.record_choice(id=theirs["id"], choice="No")
    assert [found["choice"] for found in agent.recall_preferences(query="tea")["preferences"]] == ["No"]


@pytest.mark.parametrize(("given", "source"), [("__rethink__", "rethink"), ("__decline__", "declined")])
def test_no_answer_is_no_choice(me, agent, given, source):
    assert decide(agent, "Tea?", given)["source"] == source
    decide(agent, "Tea?", given, answered_by=me)

    assert [ask(agent, "Tea?")["source"] for _ in range(2)] == [source, "pending"]
    assert agent.recall_preferences(query="tea")["preferences"] == []


def test_pros_and_cons_may_be_lists(agent):
    options = [{"label": "Tea", "pros": ["calm", "cheap"]}, {"label": 2, "cons": "jitters"}]
    assert agent.ask_user(question="Drink?", options=options)["options"] == [
        {"label": "Tea", "pros": "calm; cheap", "cons": ""},
        {"label": "2", "pros": "", "cons": "jitters"},
    ]


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"labels": ["Only"]}, "invalid", "at least 2"),
        ({"labels": "abcdef"}, "invalid", "at most 5"),
        ({"labels": ["Yes", "Yes "]}, "invalid", "label of its own"),
        ({"labels": ["Yes", "__rethink__"]}, "invalid", "__rethink__"),
        ({"labels": ["Yes", " "]}, "invalid", "empty"),
        ({"question": "?" * 3000}, "payload_too_large", "limit"),
        ({"in_source": "health"}, "not_found", "no source"),
        ({"in_source": "notes"}, "forbidden", "write"),
    ],
)
def test_bad_input_is_refused_with_its_cause(owner, arguments, error, cause):
    refusal = ask(agent_for(owner, "choices:write", "notes:suggest"), **{"question": "Tea?", **arguments})
    assert refusal["error"] == error
    assert cause in refusal["message"]


def test_open_questions_are_bounded_and_lapse(owner, agent, settings):
    settings.ONESELF_OPEN_SUGGESTIONS = 1
    first = ask(agent, "Tea?")
    assert ask(agent, "Coffee?")["error"] == "payload_too_large"

    with owner_scope(owner.pk):
        Question.objects.update(asked_at=timezone.now() - timedelta(days=31))

    assert agent.record_choice(id=first["id"], choice="Yes")["error"] == "not_found"
    assert ask(agent, "Coffee?")["source"] == "pending"
    with owner_scope(owner.pk):
        purge_questions(owner)
        assert [question.asking.question for question in Question.objects.all()] == ["Coffee?"]


def test_search_and_who_am_i_show_a_choice_with_its_answer(agent):
    decided = decide(agent, "Which database?\n## Facts", "PostgreSQL", labels=["PostgreSQL", "SQLite"], scope="Atlas")

    (hit,) = agent.search(query="postgresql")["results"]

    assert (hit["id"], hit["kind"], hit["title"]) == (decided["id"], "choice", "Which database? ## Facts → PostgreSQL")
    assert '\n- "Which database?\\n## Facts" in "Atlas" → "PostgreSQL" (' in agent.who_am_i()["markdown"]


def test_erasing_a_choice_takes_the_questions_that_hold_its_words(owner, agent):
    decided = decide(agent, "Tea?")
    ask(agent, "Tea?", ask_again=True)
    other = ask(agent, "Coffee?")

    with owner_scope(owner.pk):
        destroy_items(owner, kind_named("choice"), [decided["id"]])
        assert list(Question.objects.values_list("public_id", flat=True)) == [other["id"]]
    assert agent.search(query="tea")["results"] == []


def test_the_person_is_shown_an_earlier_answer_only_if_it_bears_on_the_question(agent, signed_in, model):
    decide(agent, "Which database should the blog use?")

    near, far = (ask(agent, question) for question in ("Which database should the shop use?", "周末去哪里玩?"))

    assert "Your closest earlier answer" in signed_in.get(near["answer_url"]).text
    assert "Your closest earlier answer" not in signed_in.get(far["answer_url"]).text
