from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.browser import check_page

pytestmark = pytest.mark.usefixtures("no_model")

TEXT = "Intro\r\n\r\n## Timeline\r\n- 2020 | Same\r\n- 2024-06 | Moved to Lisbn\r\n- 2020 | Same\r\n"


def text_of(me):
    return me.get_page(source="profile", slug="timeline")["markdown"]


def test_an_event_is_corrected_and_removed_without_markdown(page, me):
    me.put_page(source="profile", slug="timeline", markdown=TEXT)
    page.goto("/app/timeline/")

    page.get_by_role("link", name="Correct").first.click()
    check_page(page)
    page.get_by_label("What happened").fill("Moved to Lisbon")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Remove").last.click()

    expect(page.get_by_text("The event is removed")).to_be_visible()
    assert text_of(me) == "Intro\r\n\r\n## Timeline\r\n- 2020 | Same\r\n- 2024-06 | Moved to Lisbon\r\n"


def test_a_correction_of_an_event_that_has_changed_keeps_what_was_typed(signed_in, me):
    me.put_page(source="profile", slug="timeline", markdown=TEXT)
    address = "/app/timeline/correct/?id=" + quote(me.get_timeline()["entries"][0]["id"])
    signed_in.post(address, {"date": "2024-06", "title": "Moved to Porto"})

    stale = signed_in.post(address, {"date": "2024-06", "title": "Moved to Faro"})

    assert "changed or removed" in stale.text
    assert "Moved to Faro" in stale.text
    assert "Moved to Porto" in text_of(me)


def test_adding_to_a_public_timeline_warns_first(signed_in, me):
    me.put_page(source="profile", slug="timeline", markdown="---\nvisibility: public\n---\n")
    event = {"source": "profile", "date": "2024", "title": "Had surgery"}

    warned = signed_in.post("/app/timeline/", event)
    assert "more people will see" in warned.text
    assert "surgery" not in text_of(me)

    signed_in.post("/app/timeline/", {**event, "widen_to": warned.context["form"]["widen_to"].value()})
    assert "surgery" in text_of(me)
