"""A model can keep a result small enough for its client."""

import json

import pytest

from tests.agents import agent_for

pytestmark = pytest.mark.usefixtures("no_model")

PAGE = {"source": "profile", "slug": "long"}
TEXT = "茶 and more tea.\n" * 100


def test_a_page_is_read_whole_by_default_or_in_a_range(me):
    me.put_page(**PAGE, markdown=TEXT)
    part = {"offset": 2, "length": 8}

    assert (me.get_page(**PAGE)["markdown"], me.fetch(id="profile/long")["text"]) == (TEXT, TEXT)
    assert (me.get_page(**PAGE, **part)["markdown"], me.fetch(id="profile/long", **part)["text"]) == ("and more",) * 2
    assert me.get_page(**PAGE, offset=10**30)["markdown"] == ""
    assert me.get_page(**PAGE, length=-1)["error"] == me.fetch(id="profile/long", offset=-1)["error"] == "invalid"


def test_a_pages_length_is_known_before_it_is_read(me):
    me.put_page(**PAGE, markdown=TEXT)
    page, fetched = me.get_page(**PAGE, length=0), me.fetch(id="profile/long", length=0)

    assert (page["markdown"], fetched["text"]) == ("", "")
    assert page["length"] == fetched["metadata"]["length"] == me.list_pages()["pages"][0]["length"] == len(TEXT)


def test_a_length_does_not_count_what_the_reader_may_not_see(me, owner):
    me.put_page(**PAGE, markdown="---\nvisibility: public\n---\nTea %% and a long secret %%\n")
    reader = agent_for(owner, "profile:read:public")
    page = reader.get_page(**PAGE)

    assert (page["length"], reader.list_pages()["pages"][0]["length"]) == (len(page["markdown"]), None)


def test_long_notes_end_the_page_early_and_the_cursor_reaches_them_all(me):
    ids = [me.capture_fragment(content=f"{number} " + "tea " * 2000, type="idea")["id"] for number in range(5)]

    first = me.search_notes()
    second = me.search_notes(cursor=first["next_cursor"])
    third = me.search_notes(cursor=second["next_cursor"])

    assert len(json.dumps(first)) < 25_000
    assert [note["id"] for page in (first, second, third) for note in page["notes"]] == ids[::-1]
    assert third["next_cursor"] is None
