import pytest

from accounts.tenancy import owner_scope
from contexts.core.access import Access, Tier
from contexts.kinds.choices.services.preferences import change_answer, forget_choice, set_rules, set_thresholds
from contexts.search.backlog import queue_every_backlog
from tests.agents import agent_for
from tests.contexts.kinds.choices.asking import NEAR_MISSES, PARAPHRASES, ask, decide

TESTS = "Should I run the linter before pushing?"
REWORDED = "Shall I run the linter before I push?"
PARAPHRASE = "Before a push, should the linter be run?"


def change(owner, function, **arguments):
    with owner_scope(owner.pk):
        function(Access.of_owner(owner), **arguments)


def test_no_near_miss_is_answered_from_history(agent, model):
    answered = []
    for number, pair in enumerate(NEAR_MISSES):
        decide(agent, pair["first"], scope=str(number))
        if ask(agent, pair["second"], scope=str(number))["source"] != "pending":
            answered.append(pair)
    assert answered == []


def test_paraphrases_bring_up_the_earlier_choice_among_all_the_others(agent, model):
    ids = [decide(agent, pair["first"])["id"] for pair in PARAPHRASES]

    asked = [ask(agent, pair["second"]) for pair in PARAPHRASES]

    assert sum(answer["history"][0]["id"] == first for answer, first in zip(asked, ids, strict=True)) >= 0.9 * len(ids)
    outright = {pair["kind"] for pair, answer in zip(PARAPHRASES, asked, strict=True) if answer["source"] == "history"}
    assert outright == {"filler"}


def test_one_agents_choice_serves_another_and_names_its_origin(owner, agent, model):
    decided = decide(agent, TESTS, "no")

    answer = ask(agent_for(owner, "choices:write", label="Cursor"), REWORDED)

    assert (answer["source"], answer["choice"], answer["id"]) == ("history", "No", decided["id"])
    original = answer["original"]
    assert (original["question"], original["relayed_by"], answer["history"][0]) == (TESTS, "Claude", original)
    assert TESTS in answer["message"]
    assert original["at"][:10] in answer["message"]


@pytest.mark.parametrize(
    ("question", "arguments", "source"),
    [
        ("tabs or spaces", {"scope": " atlas"}, "history"),
        ("How do I indent?", {"scope": "Atlas", "key": "indent"}, "history"),
        ("Tabs or spaces?", {"scope": "Atlas", "labels": ["Both", "TABS"]}, "history"),
        ("Tabs or spaces?", {}, "pending"),
        ("Tabs or spaces?", {"scope": "Borealis", "key": "indent"}, "pending"),
        ("Tabs or spaces?", {"scope": "Atlas", "key": "makefile-indent"}, "pending"),
        ("Tabs or spaces?", {"scope": "Atlas", "labels": ["Two spaces", "Four spaces"]}, "pending"),
        ("Tabs or spaces?", {"scope": "Atlas", "ask_again": True}, "pending"),
    ],
)
def test_scope_key_and_options_decide(agent, no_model, question, arguments, source):
    decide(agent, "Tabs or spaces?", "Tabs", labels=["Tabs", "Spaces"], scope="Atlas", key="indent")
    assert ask(agent, question, **{"labels": ["Tabs", "Spaces"], **arguments})["source"] == source


def test_own_words_answer_whatever_is_on_offer(agent, no_model):
    decide(agent, "Which editor?", " 看情况，vim  ", labels=["Emacs", "Zed"])
    answer = ask(agent, "Which editor?", ["Nano", "Helix"])
    assert (answer["source"], answer["choice"], answer["own_words"]) == ("history", " 看情况，vim  ", True)


def test_a_repeated_answer_teaches_the_wording_until_the_answer_changes(owner, agent, model):
    first = decide(agent, TESTS, "No")
    asked = ask(agent, PARAPHRASE)
    assert (asked["source"], asked["history"][0]["id"], asked["options"][0]["label"]) == ("pending", first["id"], "No")

    agent.record_choice(id=asked["id"], choice="No")
    assert ask(agent, PARAPHRASE)["source"] == "history"

    change(owner, change_answer, id=first["id"], choice="Yes")
    assert ask(agent, TESTS)["choice"] == "Yes"
    again = ask(agent, PARAPHRASE)
    assert (again["source"], again["options"][0]["label"]) == ("pending", "Yes")


def test_the_same_answer_to_an_unrelated_question_stands_alone(owner, agent, model):
    first = decide(agent, TESTS)
    decide(agent, "Do you take sugar in your coffee?")

    change(owner, forget_choice, id=first["id"])

    assert ask(agent, TESTS)["source"] == "pending"
    assert ask(agent, "Do you take sugar in your coffee?")["source"] == "history"


def test_the_latest_choice_wins_under_every_wording(agent, model):
    first = decide(agent, TESTS, "Yes")
    assert decide(agent, REWORDED, "No", ask_again=True)["id"] == first["id"]
    assert [ask(agent, question)["choice"] for question in (TESTS, REWORDED)] == ["No", "No"]


def test_an_agent_cannot_silently_replace_an_answer_given_on_the_web(owner, me, no_model):
    agent = agent_for(owner, "choices:publish", "notes:write")
    decide(agent, TESTS, "Yes", answered_by=me)
    assert ask(agent, TESTS)["choice"] == "Yes"
    assert decide(agent, TESTS, "Yes", ask_again=True)["status"] == "unchanged"

    relayed = decide(agent, TESTS, "No", ask_again=True)
    decide(agent, TESTS, "No", ask_again=True, in_source="notes")

    assert (relayed["status"], relayed["choice"]) == ("pending", "No")
    assert "/app/inbox/" in relayed["approval_url"]
    standing = ask(agent, TESTS)
    assert (standing["choice"], standing["original"]["relayed_by"]) == ("Yes", None)


def test_always_ask_me_asks_each_time_and_a_web_answer_serves_once(owner, me, agent, no_model):
    first = decide(agent, TESTS)
    change(owner, set_rules, id=first["id"], always_ask=True, tier=Tier.PRIVATE)

    decide(agent, TESTS, "No", answered_by=me)

    collected = ask(agent, TESTS)
    assert (collected["source"], collected["choice"]) == ("user", "No")
    assert ask(agent, TESTS)["source"] == "pending"
    assert TESTS not in agent.who_am_i()["markdown"]


def test_the_three_figures_are_the_owners(owner, agent, model):
    for question in (TESTS, "Tea or coffee?", "Window or aisle?", "Train or plane?"):
        decide(agent, question)
    assert len(ask(agent, PARAPHRASE)["history"]) == 3
    assert ask(agent, REWORDED)["source"] == "history"

    change(owner, set_thresholds, answer_from=1.0, related_from=0.4, most_related=1)
    asked = ask(agent, REWORDED)
    assert (asked["source"], len(asked["history"])) == ("pending", 1)

    change(owner, set_thresholds, answer_from=0.9, related_from=0.8, most_related=3)
    assert [found["question"] for found in agent.recall_preferences(query=PARAPHRASE)["preferences"]] == [TESTS]


def test_recall_in_a_scope_gives_its_choices_and_the_general_ones(agent, model):
    for scope in ("Atlas", "Borealis", ""):
        decide(agent, "Which database?", scope=scope)

    found = agent.recall_preferences(query="database engine", scope="atlas")["preferences"]

    assert {preference["scope"] for preference in found} == {"Atlas", None}
    assert all(0.4 <= preference["similarity"] <= 1 for preference in found)
    assert len(agent.recall_preferences(query="database engine")["preferences"]) == 3


def test_a_hidden_choice_neither_answers_nor_shows(owner, agent, model):
    insider = agent_for(owner, "choices:write", "health:write")
    decide(insider, TESTS, in_source="health")

    asked = ask(agent, TESTS)

    assert (asked["source"], asked["history"]) == ("pending", [])
    assert agent.recall_preferences(query=TESTS)["preferences"] == []
    assert ask(insider, TESTS)["source"] == "history"


def test_with_no_model_keywords_serve_and_vectors_catch_up(agent, model, settings, run_jobs):
    settings.ONESELF_EMBEDDING_MODEL = "off"
    english, chinese = decide(agent, TESTS), decide(agent, "咖啡要加糖吗？")
    assert ask(agent, TESTS.upper())["source"] == "history"
    asked = ask(agent, REWORDED)
    assert (asked["source"], [found["id"] for found in asked["history"]]) == ("pending", [english["id"]])
    (found,) = agent.recall_preferences(query="喝咖啡的习惯")["preferences"]
    assert (found["id"], found["similarity"]) == (chinese["id"], None)

    settings.ONESELF_EMBEDDING_MODEL = "builtin"
    queue_every_backlog()
    run_jobs(agent.access.owner)
    assert ask(agent, REWORDED)["source"] == "history"
