"""Changes to facts and to the timeline, from a page's summary."""

from collections.abc import Callable, Iterator
from typing import Any

from django.utils.translation import gettext as _

from contexts.kinds.pages.display import rough_date
from contexts.web.changes.sentences.sentence import Sentence
from contexts.web.pages.dates import readable_date


def record_sentences(summary: dict[str, Any]) -> Iterator[Sentence]:
    gone = {fact["id"]: fact for fact in summary["gone"]}
    before, after = ({fact["id"]: _text(fact) for fact in summary[side]} for side in ("gone", "added"))
    for fact in summary["added"]:
        old = gone.pop(fact["id"], None)
        if old is None and before.get(fact["was"]) == _text(fact):
            continue  # The former value of a key, which the sentence about its successor gives.
        if old and bool(fact["ended"]) != bool(old["ended"]):
            verb = _("No longer true") if fact["ended"] else _("True again")
        else:
            verb = _("Change") if old else _("Remember")
        was = _text(old) if old and _text(old) != _text(fact) else ""
        yield Sentence(
            verb,
            _text(fact),
            was,
            [*_details(fact), *(_other_changes(old, fact) if old and not was else ())],
            fact["quote"],
        )
    # A former value that becomes current again leaves the past, but is not forgotten.
    yield from (Sentence(_("Forget"), _text(fact)) for fact in gone.values() if after.get(fact["was"]) != _text(fact))
    for verb, events in ((_("Add to the timeline"), "events_added"), (_("Remove from the timeline"), "events_gone")):
        for event in summary[events]:
            yield Sentence(verb, event["title"], details=[text for text in (event["date"], event["detail"]) if text])


def _text(fact: dict[str, Any]) -> str:
    return f"{fact['entity']}: {fact['statement']}" if fact["entity"] else str(fact["statement"])


def _details(fact: dict[str, Any]) -> Iterator[str]:
    labels: dict[str, tuple[str, Callable[[str], str]]] = {
        "since": (_("Since %(value)s"), rough_date),
        "ended": (_("Ended %(value)s"), rough_date),
        "valid_until": (_("Until %(value)s"), readable_date),
        "only_in_project": (_("Only in %(value)s"), str),
        "always": (_("Always told"), str),
    }
    yield from (label % {"value": write(fact[name])} for name, (label, write) in labels.items() if fact[name])


def _other_changes(old: dict[str, Any], fact: dict[str, Any]) -> Iterator[str]:
    """Those that `_details` does not show."""
    if old["always"] and not fact["always"]:
        yield _("No longer always told")
    if old["valid_until"] and not fact["valid_until"]:
        yield _("No end date")
    labels = {"key": _("The question it answers: %(value)s"), "confidence": _("Confidence: %(value)s")}
    for name, label in labels.items():
        if old[name] != fact[name]:
            yield label % {"value": "–" if fact[name] in ("", None) else fact[name]}
