"""Shows the part of a passage that a query matched."""

import re
from collections.abc import Collection

from contexts.search.analysis import located_terms

LENGTH = 320
LEAD_IN = 80

_SENTENCE_END = re.compile(r"[.!?]\s+|[。！？；\n]\s*")


def snippet(text: str, terms: Collection[str]) -> str:
    """All of a short text. Of a longer one, the stretch that holds the most different terms."""
    if len(text) <= LENGTH + LEAD_IN:
        return text
    matches = [(offset, term) for term, offset in located_terms(text) if term in terms]

    def terms_from(first: int) -> int:
        return len({term for offset, term in matches if first <= offset < first + LENGTH - LEAD_IN})

    anchor = max((offset for offset, _ in matches), key=terms_from, default=0)
    start = _opening(text, anchor)
    end = start + LENGTH
    if end < len(text) and (space := text.rfind(" ", end - 30, end)) > 0:
        end = space
    return "…" * (start > 0) + text[start:end].strip() + "…" * (end < len(text))


def _opening(text: str, anchor: int) -> int:
    """Shortly before the anchor: where a sentence starts, or else a word."""
    if anchor <= LEAD_IN:
        return 0
    earliest = anchor - LEAD_IN
    if sentence_end := _SENTENCE_END.search(text, earliest, anchor):
        return sentence_end.end()
    return text.find(" ", earliest, anchor) + 1 or earliest
