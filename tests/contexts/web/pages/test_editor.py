import pytest
from playwright.sync_api import expect

from tests.agents import agent_for
from tests.support.browser import check_page

TEXT = "---\ntitle: Garden\n---\nRoses by the gate.\n\nA fig tree.\n\nMint in a pot.\n"
EDIT = "/app/pages/profile/garden/edit/"


@pytest.fixture
def opened(me):
    """The hash that the editor was opened on."""
    return me.put_page(source="profile", slug="garden", markdown=TEXT)["hash"]


def text_of(me, slug="garden"):
    return me.get_page(source="profile", slug=slug)["markdown"]


def send(client, text, hash):
    return client.post(EDIT, {"markdown": text.replace("\n", "\r\n"), "hash": hash})


@pytest.mark.parametrize("original", [TEXT, TEXT.replace("\n", "\r\n"), "\n\nOne \r\nTwo\nThree", "\ufeff" + TEXT])
def test_an_edit_changes_only_what_was_typed(signed_in, me, original):
    opened = me.put_page(source="profile", slug="garden", markdown=original)["hash"]
    send(signed_in, original.replace("\r\n", "\n") + "More", opened)
    assert text_of(me) == original + "More"


def test_an_agents_change_elsewhere_on_the_page_is_kept(signed_in, me, owner, opened):
    agent_for(owner, "profile:write").remember(statement="Keeps bees", slug="garden")
    assert send(signed_in, TEXT.replace("Roses", "Tulips"), opened).status_code == 302
    assert "Tulips" in text_of(me)
    assert "Keeps bees" in text_of(me)


def test_a_clash_shows_both_texts_and_saves_only_when_asked_again(signed_in, me, opened):
    me.put_page(source="profile", slug="garden", markdown=TEXT.replace("Roses", "Peonies"), hash=opened)
    typed = TEXT.replace("Roses", "Tulips")

    response = send(signed_in, typed, opened)
    assert "Tulips by the gate" in response.text
    assert "<ins>Peonies</ins>" in response.text
    assert "Peonies" in text_of(me)

    send(signed_in, typed, response.context["form"]["hash"].value())
    assert text_of(me) == typed


def test_a_page_deleted_meanwhile_can_be_saved_again(signed_in, me, opened):
    me.delete_page(source="profile", slug="garden")
    response = send(signed_in, "Mine", opened)
    assert "deleted or moved" in response.text
    send(signed_in, "Mine", response.context["form"]["hash"].value())
    assert text_of(me) == "Mine"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("---\ntags: [a\n---\nMy words", "line"), ("My words\x00", "Null"), ("My words" * 200, "the limit is 1000")],
)
def test_a_refused_text_comes_back_with_the_cause(signed_in, me, opened, settings, typed, cause):
    settings.ONESELF_PAGE_BYTES = 1000
    response = send(signed_in, typed, opened)
    assert "My words" in response.text
    assert cause in str(response.context["form"].errors)
    assert text_of(me) == TEXT


def test_the_text_survives_its_source_being_deleted(signed_in, opened):
    signed_in.post("/app/sources/profile/delete/")
    assert "My words" in send(signed_in, "My words", opened).text


def test_a_new_page_is_private_and_never_takes_anothers_name(signed_in, me, opened):
    response = signed_in.post("/app/pages/new/", {"source": "profile", "title": "Garden!", "markdown": "Second"})
    assert response.url == "/app/pages/profile/garden-2/"
    made = me.get_page(source="profile", slug="garden-2")
    assert (made["title"], made["visibility"]) == ("Garden!", "private")
    assert text_of(me) == TEXT


def test_typing_is_previewed_and_outlives_an_ended_session(page, me, opened):
    page.goto(EDIT)
    editor = page.get_by_label("Text, in Markdown")
    editor.fill(TEXT + "\nAnd **basil**.")
    expect(page.locator("#preview strong")).to_have_text("basil")
    check_page(page)

    cookies = page.context.cookies()
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Save").click()
    page.wait_for_url("**/accounts/login/**")
    page.context.add_cookies(cookies)
    page.goto(EDIT)
    expect(editor).to_have_value(TEXT + "\nAnd **basil**.")

    editor.press("Control+Enter")
    expect(page.get_by_text("The page is saved.")).to_be_visible()
    assert text_of(me).endswith("And **basil**.")
    page.wait_for_load_state()
    assert "basil" not in page.evaluate("JSON.stringify(sessionStorage)")
