from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from accounts.errors import Forbidden, Invalid, NotFound, PayloadTooLarge
from accounts.tenancy import owner_scope
from agent_api.invoke import invoke
from agent_api.table import OPERATIONS
from contexts.core.access import Access
from contexts.kinds.notes.models import Note
from contexts.search.backlog import queue_every_backlog
from contexts.search.index import pending_embeddings
from tests.cast import access_for, make_user


def call(access, operation, **arguments):
    return invoke(access, OPERATIONS[operation], arguments)


def capture(access, content, **arguments):
    return call(access, "capture_fragment", content=content, **{"type": "idea", **arguments})


@pytest.fixture
def agent(owner):
    return access_for(owner, "notes:write")


def test_the_same_bytes_come_back(agent, no_model):
    words = " 我不吃辣  \r\n\tnever  "
    details = {"tags": '["a","b"]', "keywords": ["spice"], "mood": "firm", "energy_level": 7}
    captured = capture(agent, words, type="insight", **details)

    (note,) = call(agent, "search_notes")["notes"]
    assert (note["id"], note["content"], note["type"]) == (captured["id"], words, "insight")
    assert (note["tags"], note["keywords"], note["mood"], note["energy_level"]) == (["a", "b"], ["spice"], "firm", 7)


@pytest.mark.parametrize(
    ("first", "reason", "later", "others"),
    [
        ("I want to work out", "too tiring", "thinking of going to the gym", ["Buy oat milk", "I want to learn Rust"]),
        ("我想锻炼身体", "太累了", "在考虑去健身房", ["买燕麦奶", "我想学日语"]),
    ],
)
def test_an_abandoned_note_echoes_a_month_later(agent, model, first, reason, later, others):
    goal = capture(agent, first, type="flag", said_at=(timezone.now() - timedelta(days=30)).isoformat())
    call(agent, "remove_fragment", id=goal["id"], reason=reason)
    assert [capture(agent, other)["related"] for other in others] == [[], []]

    (echo,) = capture(agent, later)["related"]

    assert (echo["id"], echo["content"], echo["deleted"], echo["reason"]) == (goal["id"], first, True, reason)
    assert echo["deleted_at"] > echo["said_at"]


def test_at_most_three_echo_and_the_vector_is_made_once(agent, model):
    for day in ("Monday", "Tuesday", "Friday", "Saturday"):
        capture(agent, f"Went running on {day}")

    assert len(capture(agent, "Went running today")["related"]) == 3
    with owner_scope(agent.owner.pk):
        assert pending_embeddings(agent, "notes") == 0


def test_hidden_notes_never_echo(owner, model):
    own = Access.of_owner(owner)
    capture(own, "My knee hurts when I run", source="health", keywords=["knee"])
    capture(own, "Running hurts my knee", keywords=["knee"])
    shared = capture(own, "My knee is sore from running", tier="friend")

    friend = access_for(owner, "notes:suggest:friend")
    assert [echo["id"] for echo in capture(friend, "Knee pain on my run", keywords=["knee"])["related"]] == [
        shared["id"]
    ]
    assert len(capture(own, "Knee pain on my run")["related"]) == 3


def test_with_no_model_keywords_echo_and_vectors_catch_up(agent, model, settings, run_jobs):
    settings.ONESELF_EMBEDDING_MODEL = "off"
    goal = capture(agent, "I want to work out", keywords=["exercise"])
    chinese = capture(agent, "我想学弹吉他")
    assert [echo["id"] for echo in capture(agent, "Swim", keywords=["exercise"])["related"]] == [goal["id"]]
    assert [echo["id"] for echo in capture(agent, "学弹吉他")["related"]] == [chinese["id"]]

    settings.ONESELF_EMBEDDING_MODEL = "builtin"
    queue_every_backlog()
    run_jobs(agent.owner)
    assert goal["id"] in [echo["id"] for echo in capture(agent, "thinking of going to the gym")["related"]]


def test_a_retry_is_a_duplicate_for_ten_minutes_and_from_one_grant(agent, no_model):
    first = capture(agent, "Call the dentist")
    again = capture(agent, "Call the dentist")
    assert (again["status"], again["id"], again["related"]) == ("duplicate", first["id"], [])

    assert capture(access_for(agent.owner, "notes:write"), "Call the dentist")["status"] == "saved"
    assert capture(agent, "Call the dentist", said_at="2025-01-01")["status"] == "saved"
    with owner_scope(agent.owner.pk):
        Note.objects.update(created_at=timezone.now() - timedelta(minutes=11))
    assert capture(agent, "Call the dentist")["status"] == "saved"


def test_a_write_that_needs_approval_waits_once(owner, agent, no_model):
    suggester = access_for(owner, "notes:suggest")
    first, again = capture(suggester, "Learn the cello"), capture(suggester, "Learn the cello")

    assert (first["status"], first["id"], first["approval_url"]) == ("pending", again["id"], again["approval_url"])
    assert capture(agent, "Tell everyone", tier="public")["status"] == "pending"
    assert call(agent, "search_notes")["notes"] == []


def test_a_time_with_no_zone_is_the_owners(db, no_model):
    own = Access.of_owner(make_user(time_zone="Asia/Shanghai"))
    capture(own, "Breakfast", said_at="2026-03-01T07:00")

    said_at = call(own, "search_notes")["notes"][0]["said_at"]
    assert said_at == "2026-03-01T07:00:00+08:00"
    assert datetime.fromisoformat(said_at) == datetime(2026, 2, 28, 23, tzinfo=UTC)


@pytest.mark.parametrize(
    ("arguments", "refusal", "cause"),
    [
        ({"content": " \n"}, Invalid, "empty"),
        ({"content": "a\x00"}, Invalid, "U\\+0000"),
        ({"content": "字" * 6000}, PayloadTooLarge, "limit"),
        ({"type": "wish"}, Invalid, "flag"),
        ({"energy_level": 11}, Invalid, "energy_level"),
        ({"said_at": "0001-01-01"}, Invalid, "said_at"),
        ({"tags": ["a\nb"]}, Invalid, "one line"),
        ({"tags": [str(number) for number in range(31)]}, Invalid, "30"),
        ({"source": "health"}, NotFound, "no source"),
        ({"source": "career"}, Forbidden, "suggest"),
    ],
)
def test_bad_input_is_refused_with_its_cause(owner, no_model, arguments, refusal, cause):
    agent = access_for(owner, "notes:write", "career:read")
    with pytest.raises(refusal, match=cause):
        call(agent, "capture_fragment", **{"content": "Fine", "type": "idea", **arguments})
    assert call(agent, "search_notes")["notes"] == []
