import re

from playwright.sync_api import expect

from grants.presets import PRESETS
from tests.support.browser import check_page


def test_a_plugin_is_set_up_and_its_first_briefing_arrives(page, http, owner):
    page.goto("/app/connect/?client=codex")
    expect(page.locator("#setup")).to_contain_text("/plugins/codex.git")
    page.get_by_label("Also send each prompt").check()
    expect(page.locator("#setup")).to_contain_text("/plugins/codex-with-prompts.git")
    check_page(page)
    page.get_by_role("button", name="Make a key for Codex CLI").click()
    page.get_by_role("button", name="Make the key").click()
    commands = page.locator("#setup").text_content()
    key = re.search(r"osk_[\w-]+", commands)[0]

    http.post("/hooks/codex", json={"hook_event_name": "SessionStart"}, headers={"Authorization": f"Bearer {key}"})

    expect(page.get_by_role("status").filter(has_text="Codex CLI")).to_contain_text(
        "read your briefing", timeout=30_000
    )
    check_page(page, "plugin-key")
    assert "/plugins/codex-with-prompts.git" in commands
    grant = owner.grants.get()
    assert (grant.access.rules, grant.project_facts, grant.file_sensitive) == (PRESETS["coding"].rules, True, False)


def test_an_agent_without_hooks_gets_a_line_for_its_instructions(signed_in):
    text = signed_in.get("/app/connect/?client=opencode").text

    assert ("opencode mcp add oneself" in text, "call OneSelf’s who_am_i" in text) == (True, True)
