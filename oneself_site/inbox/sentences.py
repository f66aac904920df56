"""Suggestions as sentences. A change that no sentence covers in full is shown as its lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from contexts.changes.display import ShownEdit, show
from contexts.changes.models import Change, Suggestion
from contexts.changes.selectors.suggestions import reviews, waiting
from contexts.core.access import Access, Tier
from contexts.core.kind import Edit, State
from contexts.kinds.choices.kind import ChoiceKind
from contexts.kinds.choices.state import ChoiceState
from contexts.kinds.notes.kind import NoteKind
from contexts.kinds.notes.state import ENDING_NAMES, TYPE_NAMES, NoteState
from contexts.kinds.pages.display import rough_date
from contexts.kinds.pages.models import Page

MOST_LINES = 14
MOST_CHARACTERS = 1000


@dataclass(frozen=True)
class Sentence:
    # What the agent wants to do, and the words that it would do it to.
    verb: str
    text: str
    was: str = ""
    details: Sequence[str] = ()
    quote: str = ""


@dataclass
class ShownSuggestion:
    suggestion: Suggestion
    sentences: list[Sentence] = field(default_factory=list)
    # The source and tier of each page that the sentences are about.
    places: set[tuple[str, int]] = field(default_factory=set)
    edits: list[tuple[ShownEdit, str]] = field(default_factory=list)
    has_conflict: bool = False
    # The agents of the other waiting suggestions that say the same.
    twins: list[str] = field(default_factory=list)


def show_suggestions(access: Access, found: Sequence[Suggestion]) -> list[ShownSuggestion]:
    """Sentences come from the summaries stored with the changes, so no large page is read."""
    shown = {suggestion.pk: ShownSuggestion(suggestion) for suggestion in found}
    changes = Change.objects.filter(owner=access.owner, suggestion__in=found).order_by("pk")
    summaries = list(changes.values_list("suggestion", "identity", "source", "summary"))
    pages = Page.objects.filter(owner=access.owner, identity__in=[row[1] for row in summaries])
    places = {identity: (source, tier) for identity, source, tier in pages.values_list("identity", "source", "tier")}
    as_lines = {number for number, *_page, summary in summaries if not summary or summary["other"]}
    for number, identity, source, summary in summaries:
        if summary and number not in as_lines:
            shown[number].sentences += sentences_of(summary)
            shown[number].places.add(places.get(identity, (source, Tier.PRIVATE)))
    for review in reviews(access, [suggestion for suggestion in found if suggestion.pk in as_lines]):
        one = shown[review.suggestion.pk]
        for part in review.proposals:
            if sentence := sentence_of(part.edit):
                one.sentences.append(sentence)
                one.places.add((part.edit.source, Tier.PRIVATE))
            else:
                one.edits.append((show(part.edit, context=0, most=MOST_LINES), part.path))
        one.has_conflict = review.has_conflict
    same = waiting(access).filter(meaning__in=[suggestion.meaning for suggestion in found if suggestion.meaning])
    twins = list(same.order_by("pk").values_list("pk", "meaning", "actor__label"))
    for number, one in shown.items():
        one.twins = [label for other, meaning, label in twins if meaning == one.suggestion.meaning and other != number]
    return list(shown.values())


def sentences_of(summary: dict[str, Any]) -> Iterator[Sentence]:
    gone = {fact["id"]: fact for fact in summary["gone"]}
    for fact in summary["added"]:
        old = gone.pop(fact["id"], None)
        if fact["was"] and old is None:
            continue  # The former value of a key, which the sentence about its successor gives.
        if fact["ended"] and old and not old["ended"]:
            verb = _("No longer true")
        else:
            verb = _("Change") if old else _("Remember")
        was = _text(old) if old and _text(old) != _text(fact) else ""
        yield Sentence(verb, _text(fact), was, list(_details(fact)), fact["quote"])
    yield from (Sentence(_("Forget"), _text(fact)) for fact in gone.values())
    for verb, events in ((_("Add to the timeline"), "events_added"), (_("Remove from the timeline"), "events_gone")):
        for event in summary[events]:
            yield Sentence(verb, event["title"], details=[text for text in (event["date"], event["detail"]) if text])


def sentence_of(edit: Edit) -> Sentence | None:
    """For a private note or choice. A wider one is shown as its lines, under the warning about who will see it."""
    describe = {NoteKind.name: _note, ChoiceKind.name: _choice}.get(edit.kind.name)
    if describe is None or edit.after is None:
        return None
    is_private = all(edit.kind.tier(state) == Tier.PRIVATE for state in (edit.before, edit.after) if state)
    sentence = describe(edit.before, edit.after) if is_private else None
    return sentence if sentence and len(sentence.text) <= MOST_CHARACTERS else None


def _note(before: State | None, after: State) -> Sentence | None:
    note = NoteState.read(after)
    if before is None:
        return Sentence(_("Keep as a note"), note.content, details=[str(TYPE_NAMES[note.type]), *note.tags])
    if note.removal and NoteState.read(before) == note.model_copy(update={"removal": None}):
        return Sentence(str(ENDING_NAMES[note.removal.outcome]), note.content, quote=note.removal.reason)
    return None


def _choice(before: State | None, after: State) -> Sentence | None:
    choice, old = ChoiceState.read(after), before and ChoiceState.read(before)
    text, was = (f"{one.question} → {one.answer.choice}" if one else "" for one in (choice, old))
    details = [_("Only in %(value)s") % {"value": choice.scope}] if choice.scope else []
    return None if text == was else Sentence(_("Record your answer"), text, was, details, choice.answer.note)


def _text(fact: dict[str, Any]) -> str:
    return f"{fact['entity']}: {fact['statement']}" if fact["entity"] else str(fact["statement"])


def _details(fact: dict[str, Any]) -> Iterator[str]:
    dates = {"since": _("Since %(value)s"), "ended": _("Ended %(value)s")}
    yield from (label % {"value": rough_date(fact[name])} for name, label in dates.items() if fact[name])
    others = {
        "valid_until": _("Until %(value)s"),
        "only_in_project": _("Only in %(value)s"),
        "always": _("Always told"),
    }
    yield from (label % {"value": fact[name]} for name, label in others.items() if fact[name])
