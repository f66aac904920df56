"""The product's main job, end to end: real Chromium, server, worker and model, and the MCP SDK's client."""

import asyncio
import secrets
import time

from playwright.sync_api import expect

from accounts.models import User
from tests.agents import McpAgent, mcp_client
from tests.cast import PASSWORD


def make_key(page, name):
    page.goto("/app/connections/new-key/")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_role("button", name="Make the key").click()
    return page.locator("#new-key").inner_text(), page.locator("#mcp-url").inner_text()


def call(url, key, tool, **arguments):
    async def once():
        async with mcp_client(url, key) as client:
            return (await client.call_tool(tool, arguments)).structured_content

    return asyncio.run(once())


def test_a_person_signs_up_and_their_agents_know_them(open_page, model, live, http):
    handle = f"ada-{secrets.token_hex(4)}"
    page = open_page(timezone_id="Europe/Lisbon", permissions=["clipboard-read", "clipboard-write"])
    page.goto("/")
    page.get_by_role("link", name="Make your account").click()
    page.get_by_label("Handle").fill(handle)
    page.get_by_label("Email").fill(f"{handle}@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    page.wait_for_load_state()
    page.get_by_role("button", name="Sign up").click()

    page.get_by_label("What should you be called?").fill("Ada")
    page.get_by_label("Where do you live?").fill("Lisbon")
    page.get_by_label("How should an AI talk to you?").fill("Short answers, no flattery.")
    page.get_by_role("button", name="Save and connect an agent").click()
    page.wait_for_url("**/app/connect/")
    assert User.objects.get(handle=handle).time_zone == "Europe/Lisbon"

    first, url = make_key(page, "Laptop")
    assert url == f"{live.url}/u/{handle}/mcp"
    page.wait_for_load_state()
    page.locator(".snippet:has(#new-key)").get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == first
    second, _url = make_key(page, "Phone")

    told = call(url, first, "who_am_i")["markdown"]
    assert all(text in told for text in ("Is called Ada", "Lives in Lisbon", "Short answers, no flattery."))
    remembered = call(url, first, "remember", statement="Gets a rash from eating shrimp")
    assert remembered["status"] == "saved"

    # No word is shared, so only the worker's embedding can find it. Nothing announces that to a client.
    deadline = time.monotonic() + 90
    while not (found := call(url, second, "recall", query="seafood allergy")["facts"]):
        assert time.monotonic() < deadline, live.logs()
    assert found[0]["id"] == remembered["id"]

    page.goto("/app/connections/")
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        page.get_by_role("listitem").filter(has_text="Laptop").get_by_role("button", name="Revoke").click()

    revoked = McpAgent(http, first, f"/u/{handle}/mcp")
    revoked.who_am_i()
    assert revoked.response.status_code == 401
    assert "shrimp" in call(url, second, "who_am_i")["markdown"]
