"""What an edit does to a page's facts and timeline, in a form small enough to store with a suggestion."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from contexts import grammar
from contexts.kinds.pages.text import read

MOST_FACTS = 50


def summarize(old_text: str, new_text: str | None) -> dict[str, Any]:
    """`gone` and `added` list facts by their fields, and a changed fact is in both. `other` says if there is more.

    There is no new text if the page is deleted.
    """
    old, new = read(old_text), read(new_text or "")
    gone, added = grammar.changed_facts(old, new)
    events_gone, events_added = _missing(old.timeline, new.timeline), _missing(new.timeline, old.timeline)
    longest = max(len(gone), len(added), len(events_gone), len(events_added))
    is_only_records = _differ_only_in_records(old, new) and not grammar.added_other_lines(old, new)
    return {
        "gone": [asdict(fact) for fact in gone[:MOST_FACTS]],
        "added": [asdict(fact) for fact in added[:MOST_FACTS]],
        "events_gone": [asdict(event) for event in events_gone[:MOST_FACTS]],
        "events_added": [asdict(event) for event in events_added[:MOST_FACTS]],
        "other": new_text is None or not (0 < longest <= MOST_FACTS and is_only_records),
    }


def differ_only_in_facts(old: grammar.Document, new: grammar.Document) -> bool:
    return old.timeline == new.timeline and _differ_only_in_records(old, new)


def _differ_only_in_records(old: grammar.Document, new: grammar.Document) -> bool:
    return all(getattr(old, part) == getattr(new, part) for part in ("frontmatter", "sections", "comments"))


def _missing(
    events: Sequence[grammar.TimelineEntry], others: Sequence[grammar.TimelineEntry]
) -> list[grammar.TimelineEntry]:
    present = set(others)
    return [event for event in events if event not in present]
