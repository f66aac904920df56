"""The sentences for an edit to an item of any kind."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from django.utils.translation import gettext as _

from contexts.changes.display import first_line
from contexts.core.kind import Edit
from contexts.core.states import shortened
from contexts.kinds.choices.kind import ChoiceKind
from contexts.kinds.choices.state import ChoiceState
from contexts.kinds.files.kind import FileKind
from contexts.kinds.notes.kind import NoteKind
from contexts.kinds.notes.state import ENDING_NAMES, TYPE_NAMES, NoteState
from contexts.kinds.pages.kind import PageKind
from contexts.web.changes.sentences.pages import page_sentences
from contexts.web.changes.sentences.sentence import Sentence

MOST_SENTENCES = 8
MOST_CHARACTERS = 1000


def sentences_of(edit: Edit) -> list[Sentence]:
    """If a few sentences cannot say it all, the last one says so."""
    if edit.before is None and edit.after is None:
        return []
    found = list(islice(_BY_KIND.get(edit.kind.name, _any_item)(edit), MOST_SENTENCES + 1))
    if len(found) > MOST_SENTENCES:
        found[-1] = Sentence(_("And more"), _("The exact change has the rest."))
    return [
        replace(one, text=shortened(one.text, MOST_CHARACTERS)) if len(one.text) > MOST_CHARACTERS else one
        for one in found
    ]


def _note(edit: Edit) -> Iterator[Sentence]:
    old, new = (NoteState.read(state) if state else None for state in (edit.before, edit.after))
    if old and new and new.removal and not old.removal:
        yield Sentence(str(ENDING_NAMES[new.removal.outcome]), new.content, quote=new.removal.reason)
    elif old and new:
        verb = _("Bring back the note") if old.removal and not new.removal else _("Change the note")
        yield Sentence(verb, new.content, old.content if old.content != new.content else "")
    elif new:
        yield Sentence(_("Keep as a note"), new.content, details=[str(TYPE_NAMES[new.type]), *new.tags])
    elif old:
        yield Sentence(_("Delete the note"), old.content)


def _choice(edit: Edit) -> Iterator[Sentence]:
    old, new = (ChoiceState.read(state) if state else None for state in (edit.before, edit.after))
    was, text = (f"{one.question} → {one.answer.choice}" if one else "" for one in (old, new))
    if new is None:
        yield Sentence(_("Forget your answer"), was)
    else:
        details = [_("Only in %(value)s") % {"value": new.scope}] if new.scope else []
        yield Sentence(_("Record your answer"), text, was if was != text else "", details, new.answer.note)


def _file(edit: Edit) -> Iterator[Sentence]:
    state = edit.after or edit.before or {}
    yield Sentence(_("Add the file") if edit.after else _("Delete the file"), state["name"])


def _any_item(edit: Edit) -> Iterator[Sentence]:
    verb = _("Change") if edit.after else _("Delete")
    yield Sentence(verb, first_line(edit.kind, edit.after or edit.before or {}), details=[str(edit.kind.label)])


_BY_KIND: dict[str, Callable[[Edit], Iterable[Sentence]]] = {
    PageKind.name: page_sentences,
    NoteKind.name: _note,
    ChoiceKind.name: _choice,
    FileKind.name: _file,
}
