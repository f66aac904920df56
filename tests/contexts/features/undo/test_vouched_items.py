"""A file, note or choice that the owner has made their own outlasts the undoing of the agent that added it."""

import pytest

from contexts.features.undo.services import undo_actor
from contexts.kinds.choices.services.preferences import change_answer
from contexts.kinds.files.services.files import set_attached
from contexts.kinds.notes.services import restore_note
from tests.agents import agent_for, as_owner
from tests.contexts.features.vault.lives import exported, move_in
from tests.contexts.kinds.files.samples import upload

pytestmark = pytest.mark.usefixtures("no_model")


@pytest.fixture
def agent(owner):
    return agent_for(owner, "*:write")


@pytest.mark.parametrize("way", ["upload", "attach"])
def test_a_file_that_the_owner_uploaded_too_or_attached_stays(owner, stranger, me, agent, do, way):
    kept, junk = (upload(agent, words, "a.txt")["id"] for words in (b"Sails a yawl", b"Junk"))
    upload(agent, b"Junk", "again.txt")
    if way == "upload":
        assert upload(me, b"Sails a yawl", "mine.txt")["status"] == "duplicate"
    else:
        me.put_page(source="profile", slug="boat", markdown="Papers")
        do(set_attached, id=kept, page="profile/boat", attached=True)
    undone = do(undo_actor, actor=agent.access.actor)
    assert [(left.item, left.reason) for left in undone.details] == [(kept, "You have vouched for it.")]
    move_in(stranger, exported(owner))
    for who in (me, as_owner(stranger)):
        assert ["error" in who.extract_file(id=id) for id in (kept, junk)] == [False, True]


def test_a_note_that_the_owner_restored_or_wrote_too_stays(me, agent, do):
    restored, twin = (agent.capture_fragment(content=words, type="idea")["id"] for words in ("Sail", "Row"))
    own = me.capture_fragment(content="Row", type="idea")["id"]
    me.remove_fragment(id=restored)
    do(restore_note, id=restored)
    assert do(undo_actor, actor=agent.access.actor).left == [restored]
    assert ["error" in me.fetch(id=id) for id in (restored, own, twin)] == [False, False, True]


def test_a_choice_that_the_owner_answered_alike_stays(me, agent, do):
    asked = agent.ask_user(question="Tabs or spaces?", options=[{"label": "Tabs"}, {"label": "Spaces"}])
    choice = agent.record_choice(id=asked["id"], choice="Tabs")["id"]
    do(change_answer, id=choice, choice="Tabs")
    assert do(undo_actor, actor=agent.access.actor).left == [choice]
    assert "Tabs" in me.fetch(id=choice)["text"]
