"""The owner's oversight, end to end: agents over HTTP, and the owner in Chromium."""

from playwright.sync_api import expect

from tests.agents import McpAgent, RestAgent, agent_for, grant_key
from tests.support.browser import check_page

PLAN = {"source": "profile", "slug": "plan"}
HOSTILE = '<script>window.hit=1</script><img src="https://example.invalid/x" onerror="window.hit=1">'


def test_an_agent_proposes_the_owner_edits_and_accepts_and_another_agent_sees_it(owner, page, http):
    asker = McpAgent(http, grant_key(owner, "profile:suggest", label="Claude")[1])
    reader = RestAgent(http, grant_key(owner, "profile:read")[1])
    assert asker.remember(statement="Lives in Lisbn")["status"] == "pending"
    assert reader.recall()["facts"] == []

    page.goto("/app/inbox/")
    page.get_by_role("link", name="Edit", exact=True).click()
    editor = page.get_by_label("In your own words")
    expect(editor).to_have_value("Lives in Lisbn")
    check_page(page, "reword")
    editor.fill(editor.input_value().replace("Lisbn", "Lisbon"))
    page.get_by_role("button", name="Accept").click()

    expect(page.get_by_text("Nothing waits for you")).to_be_visible()
    assert [fact["statement"] for fact in reader.recall()["facts"]] == ["Lives in Lisbon"]


def test_one_undo_of_200_bad_writes_leaves_exactly_the_owners_text(owner, me, page):
    agent = agent_for(owner, "profile:write", label="Runaway")
    texts = {f"p{n}": f"# Page {n}\n\nFirst line.\n\nLast line.\n" for n in range(20)}
    me.put_pages(pages=[{"source": "profile", "slug": slug, "markdown": text} for slug, text in texts.items()])

    def edit(who, search, replace, **name):
        return who.edit_page(**name, hash=who.get_page(**name)["hash"], edits=[{"search": search, "replace": replace}])

    bad_writes = [
        lambda n, **name: agent.remember(**name, statement=f"Nonsense {n} about {name['slug']}"),
        lambda n, **name: agent.add_tag(**name, tag=f"junk{n}"),
        lambda n, **name: edit(agent, "Last line", f"Junk {n}. Last line", **name),
        lambda n, **name: agent.add_timeline_entry(**name, date="2020", title=f"Junk {n} {name['slug']}"),
        lambda n, **name: agent.add_link(**{"from": name, "to": {"source": "profile", "slug": f"p{n}"}}),
    ]
    for number in range(10):
        for slug in texts:
            assert bad_writes[number % 5](number, source="profile", slug=slug)["status"] == "saved"
        if number in (2, 6):
            edit(me, "First line.", f"First line.\nMy own line {number}.", source="profile", slug="p7")
    texts["p7"] = texts["p7"].replace("First line.", "First line.\nMy own line 6.\nMy own line 2.")

    page.goto("/app/activity/")
    page.get_by_label("Agent", exact=True).select_option(label="Runaway")
    page.get_by_role("link", name="Undo its changes").click()
    expect(page.get_by_text("200 changes will be undone.")).to_be_visible()
    page.get_by_role("button", name="Undo these changes").click()

    expect(page.get_by_role("button", name="Take the undo back")).to_be_visible()
    assert {slug: me.get_page(source="profile", slug=slug)["markdown"] for slug in texts} == texts


def test_every_page_is_usable_and_keeps_hostile_text_inert(owner, me, page):
    writer, asker = agent_for(owner, "*:write", label="Claude"), agent_for(owner, "*:suggest", label=HOSTILE)
    me.put_page(**PLAN, markdown="# Plan\n\nRun a marathon in spring.\n")
    fact = writer.remember(statement=f"Likes {HOSTILE}", valid_until="2020-01-01")["id"]
    writer.put_page(**PLAN, markdown="# Plan\n\nRun a half marathon in spring.\n")
    writer.capture_fragment(content=f"[x](javascript:window.hit=1) {'long' * 40}", type="idea")
    writer.ask_user(question="Tabs or spaces?", options=[{"label": "Tabs"}, {"label": HOSTILE}])
    asker.put_page(source="career", slug="cv", markdown=f"---\nvisibility: public\n---\n{HOSTILE}")
    clashing = asker.put_page(**PLAN, markdown="# Plan\n\nRun an ultra in spring.\n")["approval_url"]
    me.put_page(**PLAN, markdown="# Plan\n\nRun a half marathon in autumn.\n")
    asker.who_am_i()

    def check(name):
        check_page(page, name)
        assert page.evaluate("window.hit") is None
        assert page.locator("main :is(script, img, a[href^=javascript])").count() == 0

    for name, path in {
        "home": "/app/",
        "inbox": "/app/inbox/",
        "suggestion": clashing[clashing.index("/app/") :],
        "undo": f"/app/activity/undo/{writer.access.actor.pk}/",
        "erase": f"/app/erase/?id={fact.replace('#', '%23')}",
        "view-as": "/app/view-as/",
        "activity": "/app/activity/",
    }.items():
        page.goto(path)
        check(name)
    page.get_by_role("link", name="Review").first.click()
    check("change")
    page.goto("/app/receipts/?item=profile/plan")
    check("receipts")
    assert '"who_am_i","profile/plan"' in page.request.get("/app/receipts/receipts.csv").text()
    page.locator("tbody a").first.click()
    check("receipt")
    page.get_by_role("link", name="Version").last.click()
    expect(page.locator("main")).to_contain_text("autumn")
