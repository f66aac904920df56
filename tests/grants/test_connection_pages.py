import base64
import json
import re
from datetime import timedelta
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from playwright.sync_api import expect

from accounts.reauthentication import SIGNED_IN_AT
from accounts.tenancy import owner_scope
from contexts.core.access import Access
from grants.models import Grant
from grants.services import Terms, make_grant
from grants.views.setups import oauth_setups
from tests.agents import McpAgent, agent_for, grant_key
from tests.cast import rules_of
from tests.grants.oauth.program import Program, caller
from tests.support.browser import check_page

NEW_KEY = "/app/connections/new-key/"


def whoami(key):
    return caller().get("/pcp/v1/whoami", headers={"X-Api-Key": key})


def address(grant, action=""):
    return f"/app/connections/{grant.public_id}/{action}"


def test_a_key_is_shown_once_and_a_reload_makes_no_second(signed_in, owner):
    form = {"label": "Backup", "preset": "know_me", "once": signed_in.get(NEW_KEY).context["once"]}

    made = signed_in.post(NEW_KEY, form)
    key = made.context["key"]
    reloaded = signed_in.post(NEW_KEY, form, follow=True)

    assert (whoami(key).json()["label"], "no-store" in made["Cache-Control"]) == ("Backup", True)
    assert (key in reloaded.text, key[:8] in reloaded.text, owner.grants.count()) == (False, True, 1)


def test_making_a_key_asks_for_a_recent_sign_in(signed_in, owner):
    session = signed_in.session
    del session[SIGNED_IN_AT]
    session.save()

    response = signed_in.post(NEW_KEY, {"label": "Backup", "preset": "everything"})

    assert ("reauthenticate" in response["Location"], owner.grants.exists()) == (True, False)


def test_an_edit_holds_on_the_next_call(signed_in, owner):
    grant, key = grant_key(owner, "*:write")

    signed_in.post(address(grant), {"label": "Narrower", "preset": "recruiter"})

    rights = whoami(key).json()
    assert rights["label"] == "Narrower"
    assert {(rule["source"], rule["tier"]) for rule in rights["rules"]} == {
        ("profile", "recruiter"),
        ("career", "recruiter"),
    }


def test_saving_the_form_untouched_changes_nothing(signed_in, owner):
    ends = timezone.now() + timedelta(days=3)
    grant, _ = grant_key(owner, "*:read:friend", "health:none", "not-made-yet:publish", expires_at=ends, all_tools=True)
    form = signed_in.get(address(grant)).context["form"]

    assert signed_in.post(address(grant), {field.name: field.value() or "" for field in form}).status_code == 302

    saved = Grant.objects.get(pk=grant.pk)
    assert (saved.rules, saved.expires_at, saved.all_tools) == (grant.rules, ends, True)


def test_pausing_resuming_and_revoking_touch_one_connection(signed_in, owner):
    (grant, key), (_, other) = grant_key(owner, "*:read"), grant_key(owner, "*:read")

    for action, status in [("pause/", 403), ("resume/", 200), ("revoke/", 401), ("resume/", 401)]:
        assert signed_in.get(address(grant, action)).status_code == 405
        signed_in.post(address(grant, action))
        assert (whoami(key).status_code, whoami(other).status_code) == (status, 200)
    assert grant.public_id in signed_in.get("/app/connections/?show=revoked").text


def test_another_persons_grants_and_share_links_are_not_managed_here(signed_in, owner, stranger):
    theirs, key = grant_key(stranger, "*:read")
    with owner_scope(owner.pk):
        link = make_grant(Access.of_owner(owner), kind=Grant.Kind.SHARE, terms=Terms(label="Link", rules={}))

    for grant in theirs, link:
        assert grant.public_id not in signed_in.get("/app/connections/").text
        for action in ["", "pause/", "revoke/"]:
            assert signed_in.post(address(grant, action), {"preset": "everything"}).status_code == 404
    assert whoami(key).status_code == 200


def test_the_owner_is_told_of_a_key_that_the_operator_made(signed_in, owner):
    grant, _ = grant_key(owner, "*:read", label="Support")
    assert "operator" not in signed_in.get("/app/connections/").text

    Grant.objects.filter(pk=grant.pk).update(made_by_operator=True)

    assert "operator made the key" in signed_in.get("/app/connections/").text


def test_the_list_is_paged_and_its_queries_do_not_grow(signed_in, owner):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert signed_in.get("/app/connections/").status_code == 200
        return len(captured)

    grant_key(owner, "*:read")
    few = queries()
    Program().connect(owner)
    for _ in range(25):
        grant_key(owner, "*:read")

    assert queries() == few
    assert len(signed_in.get("/app/connections/?page=2").context["agents"]) == 2


def test_every_link_from_a_connection_opens(signed_in, owner):
    grant, _ = grant_key(owner, "*:read")
    text = signed_in.get(address(grant)).text

    for words in ["What it read", "What it can see", "Undo its changes"]:
        link = re.search(f'href="([^"]*)">{words}<', text)[1]
        assert (link.startswith("/app/"), signed_in.get(link).status_code) == (True, 200)


def test_each_install_link_and_snippet_carries_the_address():
    url = "https://oneself.example/mcp"
    setups = {setup.slug: setup for setup in oauth_setups(url)}

    def query(slug):
        return parse_qs(urlsplit(setups[slug].install_link).query)

    assert query("claude")["connectorUrl"] == [url]
    assert json.loads(base64.b64decode(query("cursor")["config"][0])) == {"url": url}
    assert json.loads(unquote(urlsplit(setups["vscode"].install_link).query))["url"] == url
    assert setups["claude-code"].snippet == f"claude mcp add --scope user --transport http oneself {url}"
    assert all(url in setup.snippet for slug, setup in setups.items() if slug != "skill")


@pytest.mark.parametrize(
    ("origin", "warned"),
    [("http://localhost:8000", True), ("http://[::1]:8000", True), ("https://oneself.example", False)],
)
def test_on_loopback_the_connect_page_explains_the_tunnel(signed_in, settings, origin, warned):
    settings.ONESELF_ORIGIN = origin

    text = signed_in.get("/app/connect/?client=chatgpt").text

    assert (f"{origin}/mcp" in text, "cannot reach this address" in text, "tunnel" in text) == (True, warned, warned)


def test_a_key_is_made_in_the_browser_and_the_connect_page_sees_its_first_call(page, http, me, owner):
    me.remember(statement="Keeps bees")
    Program(client_name="Claude", redirect="https://claude.ai/api/mcp/auth_callback").connect(owner)
    page.goto(NEW_KEY)
    page.get_by_label("Name", exact=True).fill("Laptop")
    page.get_by_role("radio", name="Coding agent").check()
    check_page(page)
    page.get_by_role("button", name="Make the key").click()
    key = page.locator("#new-key").text_content()
    check_page(page, "key")
    page.goto("/app/connect/?client=claude")
    arrival = page.get_by_role("status").get_by_role("listitem").filter(has_text="Laptop")
    expect(arrival).to_contain_text("has not called yet")
    check_page(page)

    assert "Keeps bees" in McpAgent(http, key).who_am_i()["markdown"]

    expect(arrival).to_contain_text("Its first call has arrived", timeout=30_000)
    page.goto("/app/connections/")
    check_page(page)
    page.get_by_role("link", name="Laptop").click()
    check_page(page, "connection")
    assert owner.grants.get(kind="key").access.rules == rules_of("profile:read", "career:read", "choices:write")


def test_an_agents_page_has_what_it_read_and_wrote_and_undo(page, me, owner):
    me.put_page(source="career", slug="cv", markdown="Beekeeper.\n")
    agent = agent_for(owner, "profile:write", "career:suggest", label="Claude")
    agent.get_page(source="career", slug="cv")
    agent.remember(statement="Owns a yacht")
    agent.remember(statement="Is a pilot", source="career")
    agent_for(owner, "*:write").remember(statement="Owns a kite", source="health")
    url = address(owner.grants.get(actor__label="Claude"))

    page.goto(url)
    expect(page.locator("section", has_text="What it read")).to_contain_text("Cv in career")
    wrote = page.locator("section", has_text="What it wrote")
    expect(wrote).to_contain_text("Remember Owns a yacht")
    expect(wrote).to_contain_text("1 suggestion")
    expect(wrote).not_to_contain_text("kite")
    check_page(page, "agent")
    page.get_by_role("link", name="Undo its changes").click()
    page.get_by_role("button", name="Undo these changes").click()
    page.get_by_role("link", name="Pause or revoke it").click()

    page.wait_for_url(f"**{url}")
    assert [fact["statement"] for fact in me.recall()["facts"]] == ["Owns a kite"]
