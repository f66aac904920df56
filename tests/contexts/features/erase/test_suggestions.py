"""Erasing reaches the suggestions that hold the words, and leaves the others whole."""

import pytest

from contexts.changes.services.suggestions import accept, accept_all, reject_all
from contexts.features.erase.services.facts import erase_fact
from contexts.features.erase.services.items import erase_item
from contexts.kinds.pages.services.moves import move_page
from tests.agents import agent_for
from tests.contexts.changes.inbox import press_accept
from tests.contexts.features.erase.places import places_of

pytestmark = pytest.mark.usefixtures("no_model")

FACTS = {"source": "profile", "slug": "facts"}


@pytest.fixture
def asker(owner):
    return agent_for(owner, "*:suggest")


def id_of(answer):
    return answer["approval_url"].split("/")[-2]


def statements(me):
    return sorted(fact["statement"] for fact in me.recall(include_past=True)["facts"])


def test_a_suggestion_to_delete_a_page_loses_an_erased_fact(owner, me, asker, do):
    fact = me.remember(statement="Has shingles")["id"]
    asker.delete_page(**FACTS)
    do(erase_fact, id=fact)
    assert places_of(owner, "shingles") == set()


def test_a_renamed_page_is_erased_with_each_suggestion_that_made_it(owner, asker, do):
    do(accept_all, ids=[id_of(asker.remember(statement=words)) for words in ("Has gout", "Has shingles")])
    do(move_page, item="profile/facts", to="health/ailments")
    do(erase_item, id="health/ailments")
    assert places_of(owner, "gout", "shingles") == set()


def test_a_suggestion_that_joined_a_page_can_be_taken_back_and_accepted_again(me, asker, do, signed_in):
    ids = [id_of(asker.remember(statement=words)) for words in ("One", "Two")]
    take_back = press_accept(signed_in, *ids)
    assert statements(me) == ["One", "Two"]
    take_back()
    assert (statements(me), do(accept_all, ids=ids), statements(me)) == ([], (2, []), ["One", "Two"])


def test_erasing_a_page_in_the_trash_leaves_a_later_suggestion_for_its_name(me, asker, do):
    me.remember(statement="Old")
    me.delete_page(**FACTS)
    suggested = id_of(asker.remember(statement="New"))
    do(erase_item, id="profile/facts")
    do(accept, id=suggested)
    assert statements(me) == ["New"]


def test_a_waiting_suggestion_still_fits_the_rewritten_page(me, asker, do):
    page = "## Facts\n- id: a\n  statement: 秘密\n- id: b\n  statement: 喝茶\n\n"
    page += "## Past facts\n- id: c\n  statement: 吸烟\n  ended: 2020\n\n## Timeline\n- 2020 | 搬到杭州西湖边\n"
    me.put_page(**FACTS, markdown=page)
    me.forget(id="c")
    suggested = id_of(asker.add_timeline_entry(**FACTS, date="2024", title="结婚"))
    do(erase_fact, id="profile/facts#a")
    do(accept, id=suggested)
    assert [entry["title"] for entry in me.get_timeline()["entries"]] == ["结婚", "搬到杭州西湖边"]


def test_erasing_a_page_takes_what_was_suggested_under_a_name_that_it_had_then(owner, me, asker, do):
    do(reject_all, ids=[id_of(asker.put_page(**FACTS, markdown="Shingles again."))])
    me.put_page(**FACTS, markdown="Shingles again.")
    do(move_page, item="profile/facts", to="health/diary")
    later = id_of(asker.remember(statement="New"))
    do(erase_item, id="health/diary")
    do(accept, id=later)
    assert (places_of(owner, "Shingles"), statements(me)) == (set(), ["New"])
