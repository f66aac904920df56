import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from tests.agents import as_owner
from tests.support.browser import check_page

pytestmark = pytest.mark.usefixtures("no_model")


def test_capture_tick_off_drop_and_restore(page, me):
    for day, energy, words in [(1, 3, "Slow start <script>alert(1)</script>"), (3, 8, "西湖边散步"), (9, 6, "x" * 200)]:
        me.capture_fragment(content=words, type="moment", said_at=f"2026-03-0{day}T09:00", energy_level=energy)
    goal = me.capture_fragment(content="Go swimming every week", type="flag", tags=["health"], tier="friend")["id"]

    page.goto(f"/app/journal/{goal}/")
    check_page(page, "note")
    page.get_by_label("Why are you dropping it?").fill("too tiring")
    page.get_by_role("button", name="Drop this note").click()
    expect(page.get_by_role("button", name="Restore")).to_be_visible()
    page.goto("/app/journal/")
    page.get_by_label("What is on your mind?").fill("Go swimming\nthis week  ")
    page.locator("#capture_type").select_option("todo")
    page.get_by_role("button", name="Add note").click()

    expect(page.locator("section", has_text="You have been here before")).to_contain_text("too tiring")
    expect(page.locator(".chart circle")).to_have_count(3)
    check_page(page)

    todo, dropped = (page.locator(".rows > li", has_text=words) for words in ("this week", "every week"))
    todo.get_by_role("button", name="Tick off").click()
    expect(todo.get_by_role("button", name="Restore")).to_be_focused()
    dropped.get_by_role("button", name="Restore").click()
    expect(dropped.get_by_role("button", name="Tick off")).to_be_visible()
    notes = me.search_notes(keyword="swimming")["notes"]
    assert [(note["content"], note["outcome"]) for note in notes] == [
        ("Go swimming\nthis week  ", "done"),
        ("Go swimming every week", None),
    ]


def test_filters(signed_in, me):
    me.capture_fragment(content="Buy milk", type="todo", tags=["home & away"])
    me.remove_fragment(id=me.capture_fragment(content="Write a novel", type="flag")["id"])

    def shown(**filters):
        return [note.content for note in signed_in.get("/app/journal/", filters).context["paged"]]

    assert shown(type="todo") == shown(show="current") == shown(tag="home & away") == ["Buy milk"]
    assert shown(show="dropped") == shown(keyword="NOVEL") == ["Write a novel"]
    assert shown(type="nonsense") == []


def test_a_refused_note_keeps_what_was_typed(signed_in):
    response = signed_in.post("/app/journal/", {"content": "My long thought", "type": "idea", "tags": "x" * 99})
    assert response.status_code == 400
    assert "My long thought" in response.text
    assert "at most 80 characters" in response.text


def test_the_list_is_paged_in_a_fixed_number_of_queries(signed_in, me):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            paged = signed_in.get("/app/journal/").context["paged"]
        return len(captured), len(paged)

    me.capture_fragment(content="First", type="idea")
    few, _ = queries()
    for number in range(50):
        me.capture_fragment(content=str(number), type="todo", said_at=f"20{number:02}-01-01")
    assert queries() == (few, 50)


def test_only_its_owner_reaches_a_note(signed_in, me, stranger):
    ours, theirs = (who.capture_fragment(content="Mine", type="todo")["id"] for who in (me, as_owner(stranger)))
    for action in ("", "finish/", "restore/", "tier/"):
        assert signed_in.post(f"/app/journal/{theirs}/{action}", {"tier": "public"}).status_code == 404
        assert signed_in.post(f"/app/journal/{ours}/{action}", {"tier": "public"}).status_code == 302
    assert me.search_notes()["notes"][0]["tier"] == "public"


def test_a_note_links_to_its_receipts_and_to_erasing_it(signed_in, me):
    note = me.capture_fragment(content="Mine", type="idea")["id"]
    links = re.findall(rf'href="([^"]+={note})"', signed_in.get(f"/app/journal/{note}/").text)
    assert [signed_in.get(link).status_code for link in links] == [200, 200]
