import pytest
from playwright.sync_api import expect

from tests.support.browser import NARROW, check_page

SHARED = {"title": "Sourdough", "text": "</textarea> 试试这个\nhttps://example.com/b", "url": "https://example.com/b"}
NOTE = "Sourdough\n</textarea> 试试这个\nhttps://example.com/b"
# What a phone's share sheet does with the manifest's share target.
SHARE = """([target, shared]) => {
  const form = Object.assign(document.createElement("form"), {action: target.action, method: target.method});
  for (const [part, name] of Object.entries(target.params))
    form.append(Object.assign(document.createElement("textarea"), {name, value: shared[part]}));
  document.body.appendChild(form).submit();
}"""


def test_it_installs_and_takes_shared_text_as_a_note_even_when_signed_out(page, me):
    page.set_viewport_size(NARROW)
    page.goto("/app/account/")
    devtools = page.context.new_cdp_session(page)
    assert devtools.send("Page.getAppManifest")["errors"] == []
    assert {error["errorId"] for error in devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]} <= {
        "in-incognito"
    }
    manifest = page.request.get(page.locator("link[rel=manifest]").get_attribute("href")).json()
    assert all(page.request.get(icon["src"]).ok for icon in manifest["icons"])
    cookies = page.context.cookies()
    page.context.clear_cookies()

    with page.expect_navigation():
        page.evaluate(SHARE, [manifest["share_target"], SHARED])
    check_page(page, "shared-signed-out")
    page.context.add_cookies(cookies)
    page.get_by_role("button", name="I have signed in").click()
    expect(page.get_by_role("button", name="Save")).to_be_visible()
    check_page(page)
    assert me.search_notes()["notes"] == []
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()

    assert [note["content"] for note in me.search_notes()["notes"]] == [NOTE]
    assert page.evaluate("navigator.serviceWorker.getRegistrations()") == []


@pytest.mark.parametrize("path", ["/app/", "/shared-text/", "/accounts/email/", "/accounts/2fa/"])
def test_no_private_page_may_be_stored(signed_in, path):
    assert "no-store" in signed_in.get(path)["Cache-Control"]
