"""The inbox and undo know nothing of notes and choices, and must serve them all the same."""

from accounts.tenancy import owner_scope
from contexts.changes.services.suggestions import accept
from contexts.features.undo.services import undo_actor
from tests.agents import agent_for
from tests.contexts.kinds.choices.asking import ask, decide


def approve(me, pending):
    with owner_scope(me.access.owner.pk):
        accept(me.access, id=pending["approval_url"].split("/")[-2])


def test_an_approved_answer_replaces_the_one_given_on_the_web(me, agent, no_model):
    decide(me, "Tea?", "Yes")

    approve(me, decide(agent, "Tea?", "No", ask_again=True))

    standing = ask(agent, "Tea?")["original"]
    assert (standing["choice"], standing["relayed_by"]) == ("No", "Claude")


def test_a_suggested_note_and_its_removal_are_applied_on_approval(owner, me, no_model):
    suggester = agent_for(owner, "notes:suggest")
    captured = suggester.capture_fragment(content="Learn the cello", type="flag")
    approve(me, captured)
    approve(me, suggester.remove_fragment(id=captured["id"], reason="no time"))

    (note,) = me.search_notes()["notes"]
    assert (note["id"], note["content"], note["reason"]) == (captured["id"], "Learn the cello", "no time")


def test_undoing_an_agent_brings_back_notes_answers_and_learned_wordings(owner, me, agent, model):
    goal = me.capture_fragment(content="Run a marathon", type="flag")["id"]
    wordings = ["Should I run the linter before pushing?", "Before a push, should the linter be run?"]
    for wording in wordings:
        decide(agent, wording, "Yes")
    rogue = agent_for(owner, "*:write")
    rogue.remove_fragment(id=goal)
    rogue.capture_fragment(content="Nonsense", type="idea")
    decide(rogue, wordings[0], "No", ask_again=True)
    decide(rogue, "Sell the house?")
    assert [ask(agent, wording)["choice"] for wording in wordings] == ["No", None]

    with owner_scope(owner.pk):
        undo_actor(me.access, actor=rogue.access.actor)

    assert [(note["id"], note["deleted"]) for note in me.search_notes()["notes"]] == [(goal, False)]
    assert [ask(agent, wording)["choice"] for wording in [*wordings, "Sell the house?"]] == ["Yes", "Yes", None]
