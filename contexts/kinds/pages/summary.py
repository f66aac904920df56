"""What an edit does to a page's facts, in a form small enough to store with a suggestion."""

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
    return {
        "gone": [asdict(fact) for fact in gone[:MOST_FACTS]],
        "added": [asdict(fact) for fact in added[:MOST_FACTS]],
        "other": new_text is None
        or not (0 < max(len(gone), len(added)) <= MOST_FACTS and differ_only_in_facts(old, new)),
    }


def differ_only_in_facts(old: grammar.Document, new: grammar.Document) -> bool:
    parts = ("frontmatter", "sections", "timeline", "comments")
    return all(getattr(old, part) == getattr(new, part) for part in parts)
