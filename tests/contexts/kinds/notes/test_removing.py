import pytest

from accounts.errors import Invalid
from accounts.tenancy import owner_scope
from contexts.changes.models import Change
from contexts.changes.services.commit import commit
from contexts.core.access import Access, Tier
from contexts.core.kind import Edit, kind_named
from contexts.kinds.notes.services import restore_note
from tests.agents import Agent, agent_for

pytestmark = pytest.mark.usefixtures("no_model")


@pytest.fixture
def goal(me):
    return me.capture_fragment(content="Run a marathon", type="flag", tags=["health"])["id"]


def test_a_removed_note_is_kept_but_never_shown_as_current(owner, me, goal):
    assert "## Open goals\n- " in me.who_am_i()["markdown"]
    assert [hit["id"] for hit in me.search(query="marathon")["results"]] == [goal]

    assert me.remove_fragment(id=goal, reason="too tiring")["status"] == "saved"

    (note,) = me.search_notes(keyword="marathon")["notes"]
    assert (note["deleted"], note["reason"], note["outcome"]) == (True, "too tiring", "dropped")
    assert me.search_notes(include_deleted=False)["notes"] == []
    assert me.search(query="marathon")["results"] == []
    assert "marathon" not in me.who_am_i(topic="marathon")["markdown"]
    assert me.fetch(id=goal)["text"].startswith(f"[Removed, dropped on {note['deleted_at'][:10]}. Reason: too tiring]")

    with owner_scope(owner.pk):
        restore_note(me.access, id=goal)
    assert [hit["id"] for hit in me.search(query="marathon")["results"]] == [goal]


def test_removing_again_keeps_the_date_and_the_reason(me, goal):
    me.remove_fragment(id=goal, reason="ran it", outcome="done")
    before = me.search_notes()
    assert me.remove_fragment(id=goal)["status"] == "unchanged"
    assert me.search_notes() == before


def test_removal_follows_the_grant(owner, stranger, me, goal):
    assert agent_for(owner, "career:write").remove_fragment(id=goal)["error"] == "not_found"
    assert agent_for(stranger, "*:write").remove_fragment(id=goal)["error"] == "not_found"
    assert agent_for(owner, "notes:read", "career:write").remove_fragment(id=goal)["error"] == "forbidden"
    suggester = agent_for(owner, "notes:suggest")
    first, again = suggester.remove_fragment(id=goal), suggester.remove_fragment(id=goal)
    assert (first["status"], first["approval_url"]) == ("pending", again["approval_url"])
    assert me.search_notes()["notes"][0]["deleted"] is False


def test_a_visitor_never_learns_why_a_note_was_dropped(owner, me):
    shared = me.capture_fragment(content="Learn Greek", type="flag", tier="friend")["id"]
    friend = Agent(Access.of_visitor(owner, tier=Tier.FRIEND))
    assert friend.fetch(id=shared)["text"] == "Learn Greek"

    me.remove_fragment(id=shared, reason="a private matter")

    assert friend.fetch(id=shared)["error"] == "not_found"
    assert friend.search_notes()["notes"] == []


def test_the_list_filters_by_exact_words_and_is_paged(me, goal):
    todo = me.capture_fragment(content="Get 100% C++ 覆盖率", type="todo", keywords=["gcov"])["id"]

    def found(**filters):
        return [note["id"] for note in me.search_notes(**filters)["notes"]]

    assert found() == [todo, goal]
    assert found(keyword="c++ GCOV") == found(keyword="覆盖") == found(keyword="%") == found(type="todo") == [todo]
    assert found(keyword="health") == found(tag="health") == [goal]
    assert found(keyword="c++ marathon") == found(source="career") == []
    assert found(limit=1, cursor=me.search_notes(limit=1)["next_cursor"]) == [goal]


def test_the_stored_state_is_the_one_that_history_holds(owner, me, goal):
    me.remove_fragment(id=goal, reason="knee")
    kind = kind_named("note")
    with owner_scope(owner.pk):
        kind.reindex(owner)
        state = kind.load(owner, goal)
        assert state == Change.objects.filter(item=goal).latest("pk").after
        with pytest.raises(Invalid, match="said_at"):
            commit(me.access, [Edit(kind, goal, "notes", state, state | {"said_at": "soon"})], action="import")
