"""A person puts right what is known about them, and empties their inbox, with no Markdown, slug or id."""

import pytest
from playwright.sync_api import expect

from tests.agents import agent_for
from tests.contexts.kinds.choices.asking import ask
from tests.support.browser import NARROW, WIDE, check_page

pytestmark = pytest.mark.usefixtures("no_model")

sizes = pytest.mark.parametrize("size", [WIDE, NARROW], ids=["wide", "narrow"])


def known_to(agent):
    return sorted(fact["statement"] for fact in agent.recall()["facts"])


def row(page, words):
    return page.get_by_role("listitem").filter(has_text=words)


@sizes
def test_correcting_ending_and_hiding_a_fact(page, owner, size):
    claude, coder = agent_for(owner, "*:write", label="Claude"), agent_for(owner, "profile:read", label="Codex")
    for statement, topic in [("Lives in Lisbn", "home"), ("Drives a Volvo", "travel"), ("Sees a therapist", "health")]:
        claude.remember(statement=statement, topic=topic, since="2023-04")
    page.set_viewport_size(size)
    page.goto("/app/")

    row(page, "Lisbn").get_by_role("link", name="Correct").click()
    page.get_by_label("What is true").fill("Lives in Lisbon")
    page.get_by_role("button", name="Save").click()
    row(page, "Lisbon").get_by_label("More actions").click()
    page.get_by_role("button", name="Always tell agents").click()
    expect(row(page, "Lisbon")).to_contain_text("Always told")

    row(page, "Volvo").get_by_role("button", name="No longer true").click()
    page.get_by_role("link", name="Show the past (1)").click()
    expect(row(page, "Volvo")).to_contain_text("True again")

    row(page, "therapist").get_by_label("More actions").click()
    page.get_by_role("link", name="Change who sees it").click()
    page.get_by_label("Kept under “health”").check()
    if size == WIDE:
        check_page(page, "about-me-who")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Who can see it: You and Claude.")).to_be_visible()
    assert known_to(coder) == ["Lives in Lisbon"]

    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undone.")).to_be_visible()
    assert known_to(coder) == ["Lives in Lisbon", "Sees a therapist"]


@sizes
def test_emptying_the_inbox(page, owner, me, size):
    asker = agent_for(owner, "*:suggest", label="Claude")
    writer = agent_for(owner, "profile:write", "career:write", "choices:write", label="Codex", file_sensitive=True)
    ask(writer, "Tabs or spaces?", ["Tabs", "Spaces"])
    asker.remember(statement="Likes tea")
    asker.remember(statement="Smokes")
    writer.remember(statement="Lives in Oslo", key="home", since="2015")
    writer.remember(statement="Lives in Porto", key="home", source="career")
    writer.remember(statement="Swims daily", source="health")
    writer.remember(statement="Is training for the March marathon", since="2020")
    page.set_viewport_size(size)
    page.goto("/app/inbox/")
    entries = page.locator(".entries > li")

    if size == WIDE:
        check_page(page, "inbox")
        page.keyboard.press("j")
        # The slip is the third key: it accepts "Smokes".
        for key, left in [("2", 5), ("y", 4), ("y", 3), ("u", 4), ("n", 3), ("2", 2), ("n", 1), ("n", 0)]:
            expect(entries.first).to_be_focused()
            page.keyboard.press(key)
            expect(entries).to_have_count(left)
    else:
        for left, (words, button) in enumerate(
            [
                ("Tabs or", "Spaces"),
                ("Likes tea", "Accept"),
                ("Smokes", "Reject"),
                ("Porto", "Only this one"),
                ("Swims", "Not sensitive"),
                ("marathon", "No longer true"),
            ]
        ):
            row(page, words).get_by_role("button", name=button).last.click()
            expect(entries).to_have_count(5 - left)

    expect(page.get_by_text("Nothing waits for you")).to_be_visible()
    expect(page.locator("#inbox-count")).to_have_text("0")
    assert known_to(agent_for(owner, "profile:read", "career:read")) == ["Likes tea", "Lives in Porto", "Swims daily"]
    assert ask(writer, "Tabs or spaces?", ["Tabs", "Spaces"])["choice"] == "Spaces"


def test_enter_on_a_tick_box_settles_nothing_and_accepting_all_asks_before_it_publishes(page, owner, me):
    asker = agent_for(owner, "*:suggest", label="Claude")
    me.put_page(source="career", slug="facts", markdown="---\nvisibility: public\n---\n")
    asker.remember(statement="Smokes")
    asker.remember(statement="Leads a team", source="career")
    for statement in ("Has a visa", "Has a lease"):
        me.remember(statement=statement, source="career", valid_until="2020")
    page.goto("/app/inbox/")
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.url))

    for words in ("Leads a team", "Has a lease"):
        row(page, words).get_by_role("checkbox").press("Enter")
    check_page(page, "inbox-lapsed")
    assert sent == []

    page.get_by_role("button", name="Accept all").click()
    expect(page.get_by_text("1 of these is not private")).to_be_visible()
    check_page(page, "inbox-accept-all")
    page.get_by_role("button", name="Accept all").click()
    expect(page.get_by_text("Accepted 2 suggestions.")).to_be_visible()


def test_the_ticked_are_accepted_and_the_rest_rejected(page, owner, me):
    asker = agent_for(owner, "*:suggest", label="Claude")
    for statement in ("Smokes", "Likes tea", "Snores", "Swims"):
        asker.remember(statement=statement)
    page.goto("/app/inbox/")

    for words in ("Likes tea", "Swims"):
        row(page, words).get_by_role("checkbox").check()
    page.get_by_role("button", name="Accept ticked").click()
    expect(page.locator(".entries > li")).to_have_count(2)
    page.get_by_role("button", name="Reject all").click()

    expect(page.get_by_text("Nothing waits for you")).to_be_visible()
    assert known_to(me) == ["Likes tea", "Swims"]
