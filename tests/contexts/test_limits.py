"""Each limit on content, at it and just past it."""

import io

import pytest
from PIL import Image

from accounts.models import Usage
from tests.agents import agent_for
from tests.contexts.features.imports.packing import zipped
from tests.contexts.kinds.files.samples import picture, upload

pytestmark = pytest.mark.usefixtures("no_model")

PAGE = {"source": "profile", "slug": "about"}


def outcome(answer):
    return answer.get("status") or answer.get("error") or "answered"


def test_page_size(me, settings):
    largest = "茶" + "a" * (settings.ONESELF_PAGE_BYTES - 3)
    assert outcome(me.put_page(**PAGE, markdown=largest)) == "saved"
    assert outcome(me.put_page(**PAGE, markdown=largest + "a")) == "payload_too_large"
    assert outcome(me.remember(**PAGE, statement="One more")) == "payload_too_large"


def test_frontmatter_size(me, settings):
    def of_size(size):
        return f"---\nx: {'a' * (size - 4)}\n---\n"

    assert outcome(me.put_page(**PAGE, markdown=of_size(settings.ONESELF_FRONTMATTER_BYTES))) == "saved"
    assert outcome(me.put_page(**PAGE, markdown=of_size(settings.ONESELF_FRONTMATTER_BYTES + 1))) == "payload_too_large"


def test_frontmatter_depth(me, settings):
    def of_depth(depth):
        return f"---\nx: {'[' * (depth - 1)}{']' * (depth - 1)}\n---\n"

    assert outcome(me.put_page(**PAGE, markdown=of_depth(settings.ONESELF_FRONTMATTER_DEPTH))) == "saved"
    assert outcome(me.put_page(**PAGE, markdown=of_depth(settings.ONESELF_FRONTMATTER_DEPTH + 1))) == "invalid"


def test_a_page_still_opens_after_a_limit_is_lowered(me, settings):
    me.put_page(**PAGE, markdown="---\ntitle: A long enough title\n---\n")
    settings.ONESELF_FRONTMATTER_BYTES = settings.ONESELF_PAGE_BYTES = 5
    assert me.get_page(**PAGE)["title"] == "A long enough title"
    assert outcome(me.delete_page(**PAGE)) == "saved"


@pytest.mark.parametrize(("operation", "argument"), [("search", "query"), ("recall", "query"), ("who_am_i", "topic")])
def test_query_size(me, settings, operation, argument):
    longest = "a" * settings.ONESELF_TEXT_BYTES
    assert outcome(me.call(operation, {argument: longest})) == "answered"
    assert outcome(me.call(operation, {argument: longest + "a"})) == "payload_too_large"


def test_note_size(me, settings):
    longest = "茶" + "a" * (settings.ONESELF_TEXT_BYTES - 3)
    assert outcome(me.capture_fragment(content=longest, type="idea")) == "saved"
    assert outcome(me.capture_fragment(content=longest + "a", type="idea")) == "payload_too_large"


def test_file_size(me, settings):
    settings.ONESELF_FILE_BYTES = 5000
    largest = b"a" * settings.ONESELF_FILE_BYTES
    assert outcome(upload(me, largest + b"a")) == "payload_too_large"
    assert outcome(upload(me, largest)) == "saved"


def test_pixels_of_an_image(me, settings):
    width, height = Image.open(io.BytesIO(picture())).size
    settings.ONESELF_IMAGE_PIXELS = width * height - 1
    assert outcome(upload(me, picture())) == "payload_too_large"
    settings.ONESELF_IMAGE_PIXELS += 1
    assert outcome(upload(me, picture())) == "saved"


def test_unpacked_size_of_a_docx(me, settings):
    settings.ONESELF_DOCX_UNPACKED_BYTES = 1000
    assert outcome(upload(me, zipped({"word/document.xml": " " * 1001}))) == "payload_too_large"
    assert outcome(upload(me, zipped({"word/document.xml": " " * 1000}))) == "saved"


def test_batch_size(me, settings):
    pages = [{"source": "profile", "slug": f"p{n}", "markdown": ""} for n in range(settings.ONESELF_BATCH_PAGES + 1)]
    assert outcome(me.put_pages(pages=pages)) == "payload_too_large"
    assert outcome(me.put_pages(pages=pages[1:])) == "saved"


def test_open_suggestions_a_grant(owner, settings):
    settings.ONESELF_OPEN_SUGGESTIONS = 2
    agent, other = agent_for(owner, "profile:suggest"), agent_for(owner, "profile:suggest")
    assert [outcome(agent.remember(statement=f"Fact {n}")) for n in range(3)] == [
        "pending",
        "pending",
        "payload_too_large",
    ]
    assert outcome(other.remember(statement="Fact 2")) == "pending"


def test_a_full_account_refuses_more_bytes_but_not_a_deletion(owner, me):
    me.put_page(**PAGE, markdown="Sea")
    before = Usage.objects.get(owner=owner).bytes
    me.put_page(**PAGE, markdown="Tea")
    # Room for one more change of that size.
    owner.max_bytes = 2 * Usage.objects.get(owner=owner).bytes - before
    assert outcome(me.put_page(**PAGE, markdown="Teas")) == "payload_too_large"
    assert me.get_page(**PAGE)["markdown"] == "Tea"
    assert outcome(me.put_page(**PAGE, markdown="Pea")) == "saved"
    owner.max_bytes = 0
    assert outcome(me.delete_page(**PAGE)) == "saved"


def test_a_full_account_can_still_forget(owner, me):
    fact = me.remember(statement="Smokes")["id"]
    owner.max_bytes = 0
    assert outcome(me.forget(id=fact)) == "saved"


def test_passages_an_account(owner, me):
    owner.max_passages = 2
    assert [outcome(me.put_page(source="profile", slug=slug, markdown="Tea")) for slug in "abc"] == [
        "saved",
        "saved",
        "payload_too_large",
    ]
