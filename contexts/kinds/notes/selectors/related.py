"""The earlier notes that a new one brings to mind."""

import re

from django.db.models import QuerySet

from contexts.core.access import Access
from contexts.core.sql_cache import compiled
from contexts.core.vector import Vector
from contexts.kinds.notes.kind import NoteKind
from contexts.kinds.notes.models import Note
from contexts.kinds.notes.state import NoteState
from contexts.kinds.notes.visibility import visible_notes
from contexts.search.embedding import current_baseline
from contexts.search.hits import Hit
from contexts.search.related import related

CANDIDATES = 12
# What opening alike adds to a cosine. Without this, "I want to work out" is closer to "I want to quit smoking"
# than to "thinking of going to the gym".
SAME_OPENING = 0.1

_OPENING = re.compile(r"[\u4e00-\u9fff]{2}|\S+\s+\S+")


def echoes_of(access: Access, note: NoteState, vector: Vector | None, *, limit: int) -> list[Note]:
    """Notes about the same thing, removed ones too; then those that were given one of the same keywords."""
    ids = _alike(access, note.content, vector)[:limit]
    echoes = sorted(_named(access, ids), key=lambda echo: ids.index(echo.public_id)) if ids else []
    if note.keywords and len(echoes) < limit:
        tagged_alike = visible_notes(access).filter(keywords__overlap=note.keywords)
        echoes += tagged_alike.exclude(public_id__in=ids)[: limit - len(echoes)]
    return echoes


@compiled
def _named(access: Access, ids: list[str]) -> QuerySet[Note]:
    return visible_notes(access).filter(public_id__any=ids)


def _alike(access: Access, text: str, vector: Vector | None) -> list[str]:
    hits = related(access, text=text, vector=vector, kinds=[NoteKind.name], limit=CANDIDATES, include_retired=True)
    baseline = None if vector is None else current_baseline()
    if baseline is None:
        return [hit.id for hit in hits]
    opening = _opening(text)

    def closeness(hit: Hit) -> float:
        if hit.similarity is None:
            return max(hit.score, baseline.related_cosine)
        return hit.similarity - (SAME_OPENING if opening and opening == _opening(hit.text) else 0)

    return [hit.id for hit in sorted(hits, key=closeness, reverse=True) if closeness(hit) >= baseline.related_cosine]


def _opening(text: str) -> str:
    found = _OPENING.match(text[:100].lstrip().casefold())
    return found[0] if found else ""
