"""The rows that ranking chose, with their text."""

from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from contexts.core.access import Access
from contexts.core.vector import Vector
from contexts.search.attributes import PAST, moment_of
from contexts.search.scan import Scan, read_passages


@dataclass(frozen=True)
class Hit:
    id: str
    item: str
    kind: str
    source: str
    title: str
    text: str
    score: float
    # The cosine with the query, or None when either has no vector.
    similarity: float | None
    expired: bool
    retired: bool
    heading: str = ""
    occurred_at: datetime | None = None
    # A fact that has ended.
    past: bool = False


def read_hits(access: Access, found: Scan, chosen: list[tuple[int, float]], vector: Vector | None) -> list[Hit]:
    """`chosen` holds rows of the scan, each with its score."""
    records = found.attributes[[row for row, _ in chosen]]
    passages = read_passages(access, records, vector)
    details = records[["passage", "minute", "flags"]].tolist()
    now = timezone.now()
    return [
        Hit(
            id=passage.entry_id,
            item=passage.item,
            kind=passage.kind,
            source=passage.source,
            title=passage.title,
            text=passage.text,
            score=score,
            similarity=None if passage.cosine is None else min(passage.cosine, 1.0),
            expired=passage.expires_at is not None and passage.expires_at <= now,
            retired=passage.retired,
            heading=passage.heading,
            occurred_at=moment_of(minute),
            past=bool(flags & PAST),
        )
        for (_, score), (passage_id, minute, flags) in zip(chosen, details, strict=True)
        # Another transaction may have removed it since the scan.
        if (passage := passages.get(passage_id))
    ]
