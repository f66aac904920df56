from urllib.parse import quote

from playwright.sync_api import expect

from tests.agents import agent_for
from tests.support.browser import check_page

ABOUT = """---
title: About me
visibility: friend
pinned: true
tags: [home, garden]
---
I design **gardens** in Lisbon. See [[career/history]] and [[someday]].

## This year
- Finish the courtyard on Rua Nova
- Learn the cello

| Plant | Where | Why it is there and not somewhere else | Count |
|---|---|---|--:|
| Fig | South wall | Averyveryverylongwordthatcannotbebrokenanywhere | 2 |

## Timeline
- 2024-06 | Moved to Lisbon | For the light
- 2019 | Opened the studio
"""
HOSTILE = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


def test_every_page_is_usable(page, me, owner):
    first = me.put_page(source="profile", slug="about", markdown=ABOUT)["hash"]
    me.put_page(source="career", slug="history", markdown="# Work so far\nTen years. [[profile/about]]")
    me.put_page(source="notes", slug="old", markdown="Gone")
    me.delete_page(source="notes", slug="old")
    helper = agent_for(owner, "*:publish", label="Helper")
    fact_id = helper.remember(
        statement="Lives in Lisbon", slug="about", key="home", quote="back home in Lisbon", confidence=0.8
    )["id"]
    helper.remember(statement="Based in Porto", source="career", key="home")
    helper.remember(statement="Has a parking permit", valid_until="2020-03-31")

    about = "pages/profile/about/"
    for path in (
        *("welcome/", "pages/", "pages/new/", "pages/sources/", "pages/trash/", "timeline/", "search/?q=lisbon"),
        *(about, f"{about}move/", f"{about}history/", f"{about}history/{first}/"),
        *("facts/", "facts/contradictions/", f"facts/correct/?id={quote(fact_id)}", f"facts/move/?id={quote(fact_id)}"),
    ):
        page.goto(f"/app/{path}")
        check_page(page)


def test_hostile_text_stays_text_even_without_the_policy(open_page, owner):
    agent = agent_for(owner, "*:write", label=HOSTILE)
    body = f"{HOSTILE} [go](javascript:window.ran=1) ![x](https://tracker.invalid/p.png) script"
    agent.save_context(slug="bad", title=HOSTILE, body=body, tags=["<img/src=x>"])
    agent.remember(statement=HOSTILE, entity=HOSTILE, quote=HOSTILE, slug="bad")
    agent.add_timeline_entry(source="profile", slug="bad", date="2020", title=HOSTILE, detail=HOSTILE)
    page = open_page(owner, bypass_csp=True)

    bad = "pages/profile/bad/"
    for path in ("", "pages/", bad, f"{bad}history/", f"{bad}edit/", "facts/", "timeline/", "search/?q=script"):
        page.goto(f"/app/{path}")
        expect(page.locator("#preview" if "edit" in path else "main")).to_contain_text("window.ran = 1")
        expect(page.locator("main :is(script, img, [href^='javascript'])")).to_have_count(0)
        assert page.evaluate("window.ran") is None


def test_a_restored_draft_keeps_its_source(page, me):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/app/pages/new/")
    page.get_by_label("Source").select_option("health")
    page.get_by_label("Title").fill("Asthma")
    page.get_by_label("Text, in Markdown").fill("Since childhood.")

    page.reload()
    page.get_by_role("button", name="Save").click()

    expect(page.get_by_text("The page is saved.")).to_be_visible()
    assert [one["source"] for one in me.list_pages()["pages"]] == ["health"]


def test_task_boxes_callouts_and_highlights_are_shown(page, me):
    markdown = (
        "Trains are ==better than planes==.\n\n- [x] Book the night train\n- [ ] Pack for a week of rain in the "
        "mountains, with boots\n  - [ ] 带雨伞\n\n> [!warning] Allergy\n> No walnuts.\n\n> [!tip]\n> Sit on the left."
    )
    me.put_page(source="notes", slug="trip", markdown=markdown)

    page.goto("/app/pages/notes/trip/")

    expect(page.get_by_role("img", name="Not done")).to_have_count(2)
    expect(page.locator(".callout.warn")).to_contain_text("No walnuts.")
    check_page(page)
