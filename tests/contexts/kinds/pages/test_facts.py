from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
import time_machine
from django.db import connection

from accounts.signals import time_zone_changed
from contexts.features.reindex import reindex
from tests.agents import agent_for, as_owner
from tests.cast import make_user

pytestmark = pytest.mark.usefixtures("no_model")

FACTS = {"source": "profile", "slug": "facts"}


def statements(agent, **arguments):
    return [fact["statement"] for fact in agent.recall(**arguments)["facts"]]


def test_the_same_statement_fifty_times_is_one_fact(me):
    first, *repeats = (me.remember(statement="Likes tea") for _ in range(50))
    assert first["status"] == "saved"
    assert {(again["status"], again["id"]) for again in repeats} == {("duplicate", first["id"])}
    assert me.remember(statement="likes  TEA.", slug="drinks", entity="me")["status"] == "duplicate"
    assert statements(me) == ["Likes tea"]


def test_the_same_statement_about_someone_else_is_another_fact(me):
    me.remember(statement="Likes tea")
    assert me.remember(statement="Likes tea", entity="Grace")["status"] == "saved"
    assert [fact["entity"] for fact in me.recall(entity="grace")["facts"]] == ["Grace"]


def test_a_keyed_fact_is_replaced_where_it_stands(me):
    oslo = me.remember(statement="Lives in Oslo", key="home", slug="places")
    bergen = me.remember(statement="Lives in Bergen", key="Home")
    assert (bergen["id"], bergen["replaced"]) == (oslo["id"], "Lives in Oslo")
    assert statements(me) == ["Lives in Bergen"]
    page = {"source": "profile", "slug": "places"}
    first = me.get_versions(**page)["versions"][-1]["hash"]
    assert "Lives in Oslo" in me.get_versions(**page, hash=first)["markdown"]
    assert me.recall(query="Oslo")["facts"] == []
    assert statements(me, query="Oslo", include_past=True) == ["Lives in Oslo"]


def test_a_date_lasts_through_that_day_where_the_owner_lives(db):
    owner = make_user(time_zone="Asia/Shanghai")
    me = as_owner(owner)
    me.remember(statement="Is on leave", valid_until="2030-05-01")
    with time_machine.travel(datetime(2030, 5, 1, 15, 59, tzinfo=UTC)):
        assert statements(me) == ["Is on leave"]
    with time_machine.travel(datetime(2030, 5, 1, 16, 1, tzinfo=UTC)):
        assert statements(me) == []
        assert me.recall(include_expired=True)["facts"][0]["expired"]
        owner.time_zone = "UTC"
        time_zone_changed.send(None, owner=owner)
        assert statements(me) == ["Is on leave"]


def test_saying_an_expired_fact_again_renews_it(me):
    old = me.remember(statement="Is vegetarian", valid_until="2020-01-01", quote="no meat for me")
    renewed = me.remember(statement="Is vegetarian")
    assert (renewed["status"], renewed["id"]) == ("saved", old["id"])
    assert (
        me.fetch(id=old["id"])["metadata"] | {"expired": False, "quote": "no meat for me"}
        == (me.fetch(id=old["id"])["metadata"])
    )


def test_ten_writers_at_once_leave_ten_facts(owner):
    agent = agent_for(owner, "profile:write")

    def remember(number):
        try:
            return agent.remember(statement=f"Owns {number} bicycles")["status"]
        finally:
            connection.close()

    with ThreadPoolExecutor(10) as pool:
        assert set(pool.map(remember, range(10))) == {"saved"}
    assert len(statements(agent)) == 10


@pytest.mark.parametrize("form", ["full", "short with its page", "short"])
def test_a_forgotten_fact_stays_gone(me, owner, form):
    id = me.remember(statement="Smokes a pipe")["id"]
    me.remember(statement="Likes tea")
    short = id.partition("#")[2]
    arguments = {"full": {"id": id}, "short with its page": {"id": short, **FACTS}, "short": {"id": short}}[form]
    assert me.forget(**arguments)["status"] == "saved"
    reindex(owner)
    assert statements(me, include_expired=True) == ["Likes tea"]
    assert me.search(query="pipe")["results"] == []
    assert me.forget(**arguments)["error"] == "not_found"


@pytest.mark.parametrize(
    "forgery",
    [
        {"statement": "a\n- statement: b"},
        {"quote": "a\r  confidence: 1"},
        {"entity": "a\u2028b"},
        {"id": "a b"},
        {"confidence": 7},
        {"valid_until": "soon"},
        {"statement": " "},
    ],
)
def test_a_bad_field_is_refused_and_nothing_is_written(me, forgery):
    assert me.remember(**{"statement": "Likes tea", **forgery})["error"] == "invalid"
    assert me.list_pages()["pages"] == []


def test_an_id_is_not_given_twice(me):
    assert me.remember(statement="Likes tea", id="drink")["id"] == "profile/facts#drink"
    assert me.remember(statement="Likes coffee", id="drink")["error"] == "invalid"


def test_a_fact_has_a_size_limit(me, settings):
    assert me.remember(statement="a" * settings.ONESELF_TEXT_BYTES)["status"] == "saved"
    assert me.remember(statement="b" * (settings.ONESELF_TEXT_BYTES + 1))["error"] == "payload_too_large"


def test_related_names_what_may_now_be_wrong(me):
    old = me.remember(statement="Works at Example Ltd as an engineer")
    me.remember(statement="Keeps bees")
    assert [hit["id"] for hit in me.remember(statement="No longer works at Example Ltd")["related"]] == [old["id"]]


def test_a_repeated_suggestion_is_the_same_suggestion(owner, me):
    agent = agent_for(owner, "profile:suggest")
    first, second = agent.remember(statement="Likes tea"), agent.remember(statement="Likes tea")
    assert first["status"] == "pending"
    assert first == second
    assert statements(me) == []


def test_a_timeline_entry_sent_again_is_a_retry_for_ten_minutes(owner, me):
    me.put_page(source="career", slug="history", markdown="")
    agent = agent_for(owner, "career:write")
    entry = {"source": "career", "slug": "history", "date": "2024年6月", "title": "Joined"}
    with time_machine.travel(datetime(2030, 1, 1, tzinfo=UTC)) as clock:
        first, again = agent.add_timeline_entry(**entry), agent.add_timeline_entry(**entry)
        assert (first["status"], again["status"], again["id"]) == ("saved", "duplicate", first["id"])
        clock.shift(601)
        assert agent.add_timeline_entry(**entry)["status"] == "saved"
    assert [entry["date"] for entry in agent.get_timeline()["entries"]] == ["2024-06", "2024-06"]
    assert agent.add_timeline_entry(**entry | {"title": "a | b"})["error"] == "invalid"


def test_recall_looks_past_the_first_matches_for_an_entitys_facts(me):
    for number in range(6):
        me.remember(statement=f"Tea {number}")
    wanted = {f"Sometimes has a cup of green tea at about {hour} in the morning" for hour in (7, 8, 9)}
    for statement in wanted:
        me.remember(entity="Grace", statement=statement)

    first = me.recall(query="tea", entity="Grace", limit=2)
    rest = me.recall(query="tea", entity="Grace", limit=2, cursor=first["next_cursor"])

    assert [len(page["facts"]) for page in (first, rest)] == [2, 1]
    assert {fact["statement"] for fact in first["facts"] + rest["facts"]} == wanted
    assert rest["next_cursor"] is None


def test_a_timeline_entry_makes_its_page_or_suggests_it(me, owner):
    entry = {"source": "career", "slug": "history", "date": "2024-06", "title": "Joined Acme"}

    assert agent_for(owner, "career:suggest").add_timeline_entry(**entry)["status"] == "pending"
    assert me.get_timeline()["entries"] == []
    assert me.add_timeline_entry(**entry)["status"] == "saved"
    assert "2024-06 | Joined Acme" in me.get_page(source="career", slug="history")["markdown"]


def test_a_topic_that_is_given_is_written_and_passes_to_the_keys_next_value(me):
    me.remember(statement="Has a Brompton", key="bike", topic="travel")
    assert me.remember(statement="Has a Brompton", key="bike")["status"] == "duplicate"
    assert me.remember(statement="Has a Brompton", key="bike", topic="leisure")["status"] == "saved"
    me.remember(statement="Has a Moulton", key="bike")
    assert "topic: leisure" in me.get_page(source="profile", slug="facts")["markdown"].partition("## Past facts")[0]
    assert "Leisure" in me.who_am_i()["markdown"]
    assert me.remember(statement="Has a kite", topic="kites")["error"] == "invalid"
