"""Suggestions as sentences. A change that no sentence covers in full is shown as its lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from contexts.changes.display import ShownEdit, show
from contexts.changes.models import Change, Suggestion
from contexts.changes.selectors.suggestions import reviews, waiting
from contexts.core.access import Access, Tier
from contexts.kinds.pages.display import rough_date
from contexts.kinds.pages.models import Page

MOST_LINES = 14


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
        if number not in as_lines:
            shown[number].sentences += sentences_of(summary)
            shown[number].places.add(places.get(identity, (source, Tier.PRIVATE)))
    for review in reviews(access, [suggestion for suggestion in found if suggestion.pk in as_lines]):
        one = shown[review.suggestion.pk]
        one.edits = [(show(part.edit, context=0, most=MOST_LINES), part.path) for part in review.proposals]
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
