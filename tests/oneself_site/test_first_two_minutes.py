"""From the landing page to a briefed agent, by clicks alone."""

import secrets

import pytest
from playwright.sync_api import expect

from tests.agents import McpAgent
from tests.cast import PASSWORD
from tests.grants.oauth.person import approve, listening
from tests.grants.oauth.program import Program
from tests.support.browser import NARROW, WIDE, check_page


def say_who_i_am(page):
    page.get_by_label("Where do you live?").fill("Lisbon")
    page.get_by_role("button", name="Save and connect an agent").click()


def paste_who_i_am(page):
    page.get_by_text("Quicker: paste").click()
    page.get_by_label("Its answer").fill("About me\n[2026-01-15] - Lives in Lisbon\n[2026-02-01] - Keeps bees")
    check_page(page, "welcome-paste")
    page.get_by_role("button", name="Preview").click()
    page.locator("button[name=confirm]").first.click()
    next_step = page.locator(".card", has_text="Next step").get_by_role("link", name="Connect an agent")
    next_step.wait_for()
    check_page(page, "import-next-step")
    next_step.click()


@pytest.mark.parametrize(("viewport", "introduce"), [(WIDE, paste_who_i_am), (NARROW, say_who_i_am)])
def test_from_the_landing_page_to_a_briefed_agent(open_page, http, viewport, introduce):
    handle, page = f"ada-{secrets.token_hex(4)}", open_page(viewport=viewport)
    page.goto("/")
    page.get_by_role("link", name="Make your account").click()
    page.get_by_label("Handle").fill(handle)
    page.get_by_label("Email").fill(f"{handle}@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    introduce(page)
    status = page.locator(".arrivals")
    expect(status).to_contain_text("Waiting for its first call")

    with listening() as listener:
        program = Program(redirect=listener.callback, client_name="Claude Code")
        code = approve(open_page(storage_state=page.context.storage_state()), listener, program.authorize_url())["code"]
    exchange = {"client_id": program.client_id, "code": code, "code_verifier": program.verifier}
    token = http.post("/oauth/token", data={"grant_type": "authorization_code", **exchange}).json()["access_token"]
    assert "Lives in Lisbon" in McpAgent(http, token).who_am_i()["markdown"]

    expect(status).to_contain_text("It has read your briefing", timeout=30_000)
    if viewport == WIDE:
        check_page(page, "briefed")
    page.get_by_role("link", name="See what is known about me").click()
    page.wait_for_url("**/app/")
    expect(page.get_by_text("First steps")).to_be_hidden()
