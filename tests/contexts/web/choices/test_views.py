import json
from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from accounts.tenancy import owner_scope
from contexts.kinds.choices.models import thresholds_of
from tests.agents import agent_for, grant_key
from tests.contexts.kinds.choices.asking import ask, decide
from tests.support.browser import check_page

pytestmark = pytest.mark.usefixtures("no_model")

ASKING = {
    "question": "Which database should the <b>shop</b> use?",
    "context": "It will have a few hundred orders a day.",
    "options": [{"label": "PostgreSQL", "pros": "Does it all", "cons": "A server to run"}, {"label": "SQLite"}],
    "scope": "Atlas",
}


def path_of(asked):
    return urlsplit(asked["answer_url"]).path


def test_answer_then_change_mark_and_forget(page, agent):
    decide(agent, "Which database should the blog use?", "SQLite", labels=["MySQL", "SQLite"])
    agent.ask_user(**ASKING)

    page.goto("/app/choices/")
    page.get_by_text("When agents may answer for me").click()
    check_page(page)
    page.get_by_role("link", name="Answer", exact=True).click()
    expect(page.get_by_role("radio").first).to_have_accessible_name("SQLite")
    check_page(page, "answer")
    page.get_by_label("PostgreSQL").check()
    page.get_by_role("button", name="Answer", exact=True).click()
    expect(page.get_by_text("Go back to Claude")).to_be_visible()
    check_page(page, "answered")
    answer = agent.ask_user(**ASKING)
    assert (answer["choice"], answer["original"]["relayed_by"]) == ("PostgreSQL", None)

    page.get_by_role("link", name="Change").click()
    check_page(page, "choice")
    page.get_by_label("Your own answer").fill("Plain files ")
    page.get_by_role("button", name="Save answer").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert agent.ask_user(**ASKING)["choice"] == "Plain files "

    page.get_by_label("Always ask me").check()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".badge", has_text="Always ask me")).to_be_visible()
    assert agent.ask_user(**ASKING)["source"] == "pending"

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Forget").click()
    expect(page.get_by_text("Forgotten.")).to_be_visible()
    assert "Plain files" not in json.dumps(agent.ask_user(**ASKING))


def test_the_answer_url_opens_only_for_the_signed_in_owner(client, owner, stranger, agent):
    path = path_of(ask(agent, "Tea?"))
    key = grant_key(owner, "*:publish")[1]

    refused = client.post(path, {"picked": "Yes"}, headers={"Authorization": f"Bearer {key}"})
    assert refused.url.startswith("/accounts/login/")
    client.force_login(stranger)
    assert client.post(path, {"picked": "Yes"}).status_code == 404
    assert ask(agent, "Tea?")["source"] == "pending"

    client.force_login(owner)
    client.post(path, {"instead": "__rethink__"})
    assert ask(agent, "Tea?")["source"] == "rethink"


def test_nothing_typed_is_lost(signed_in, agent):
    asked = ask(agent, "Tea?")
    empty = signed_in.post(path_of(asked), {"note": "my remark"})
    assert (empty.status_code, "my remark" in empty.text, "Pick an option" in empty.text) == (400, True, True)

    signed_in.post(path_of(asked), {"picked": "Yes", "own_words": "green only"})
    assert ask(agent, "Tea?")["original"]["note"] == "green only"

    late = signed_in.post(path_of(asked), {"own_words": "oolong"})
    assert (late.status_code, "oolong" in late.text) == (409, True)


def test_thresholds_are_checked_and_saved(signed_in, owner):
    settings = {"answer_from": 0.95, "related_from": 0.7, "most_related": 5}
    assert signed_in.post("/app/choices/", settings | {"answer_from": 90}).status_code == 400
    assert signed_in.post("/app/choices/", settings).status_code == 302
    with owner_scope(owner.pk):
        assert vars(thresholds_of(owner)).items() >= settings.items()


def test_the_list_is_filtered_in_a_fixed_number_of_queries(signed_in, agent):
    def listed(**filters):
        with CaptureQueriesContext(connection) as captured:
            paged = signed_in.get("/app/choices/", filters).context["paged"]
        return len(captured), len(paged)

    decide(agent, "喝茶吗？")
    few, _ = listed()
    for number in range(4):
        decide(agent, f"Coffee at {number}?", "No")
        ask(agent, f"Cake at {number}?")
    assert [listed(), listed(words="喝茶"), listed(words="no")] == [(few, 5), (few, 1), (few, 4)]


def test_one_answer_closes_the_same_question_from_every_agent(signed_in, owner, agent):
    other = agent_for(owner, "*:write", label="Codex")
    first = ask(agent, "Tabs or spaces?", ["Tabs", "Spaces"])
    ask(other, "Tabs or spaces?", ["Spaces", "Tabs"])
    ask(other, "Tea or coffee?", ["Tea", "Coffee"])

    signed_in.post(path_of(first), {"picked": "Tabs"})

    waiting = signed_in.get("/app/choices/").context["waiting"]
    assert [question.asking.question for question in waiting] == ["Tea or coffee?"]
    assert ask(other, "Tabs or spaces?", ["Spaces", "Tabs"])["choice"] == "Tabs"


@pytest.mark.parametrize(("button", "outcome"), [("__rethink__", "rethink"), ("__decline__", "declined")])
def test_words_typed_beside_no_answer_reach_the_agent_once(signed_in, agent, button, outcome):
    asked = ask(agent, "Where shall we eat on Friday?", ["Pizza", "Sushi"])

    signed_in.post(path_of(asked), {"instead": button, "own_words": "Something vegan", "note": "Near home"})

    told = ask(agent, "Where shall we eat on Friday?", ["Pizza", "Sushi"])
    assert (told["source"], told["note"]) == (outcome, "Something vegan\nNear home")
    assert ask(agent, "Where shall we eat on Friday?", ["Pizza", "Sushi"])["note"] is None
