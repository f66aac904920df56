"""Any number of distinct passages, made from a data set's notes and written straight into the index.

Embedding 200,000 passages would take a quarter of an hour, so each passage joins halves of two notes,
and its vector is the blend of theirs. Import this only after Django is set up.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property

import numpy as np
from django.utils import timezone

from accounts.tenancy import owner_scope
from contexts.core.access import Tier
from contexts.core.vector import Vector
from contexts.search import attributes, scoring
from contexts.search.analysis import terms
from contexts.search.embedding import current_baseline, embed_query
from contexts.search.index import Entry, index_item
from contexts.search.labels import LABELS
from contexts.search.query import read_query
from contexts.search.scan import Postings, Scan

NOTES_A_CONVERSATION = 20
NOTES_A_TRANSACTION = 100
_FIRST_DAY = datetime(2022, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Corpus:
    entries: list[Entry]
    vectors: Vector

    def store(self, owner_id: int) -> None:
        for start in range(0, len(self.entries), NOTES_A_TRANSACTION):
            part = slice(start, start + NOTES_A_TRANSACTION)
            with owner_scope(owner_id):
                for entry, vector in zip(self.entries[part], self.vectors[part], strict=True):
                    ready = {entry.text: vector}
                    index_item(owner_id, entry.id, source="notes", tier=Tier.PRIVATE, entries=[entry], vectors=ready)

    def best(self, query: str, *, limit: int) -> list[str]:
        """Brute force: every passage is scored from its text and its vector, with no database, and all are sorted."""
        records, postings = self._analysed
        asked = read_query(query, now=timezone.now(), zone=UTC)
        baseline, vector = current_baseline(), embed_query(query)
        assert baseline
        assert vector is not None
        found = {term: np.array(postings.get(term, []), np.intp).reshape(-1, 2) for term in asked.terms}
        scan = Scan(
            records,
            self._stored_vectors @ _as_stored(baseline.sharpened(vector)),
            {term: Postings(pairs[:, 0], pairs[:, 1].astype(np.float32)) for term, pairs in found.items()},
            retired=np.zeros(len(records), bool),
            is_fact=np.zeros(len(records), bool),
            labels=np.zeros(0, LABELS),
        )
        scores, relevant = scoring.score(scan, asked, relevant_closeness=baseline.relevant_closeness)
        order = np.argsort(-scores, kind="stable")
        return [self.entries[row].id for row in order[relevant[order]][:limit]]

    @cached_property
    def _stored_vectors(self) -> Vector:
        return _as_stored(self.vectors)

    @cached_property
    def _analysed(self) -> tuple[np.ndarray, dict[str, list[tuple[int, int]]]]:
        records, postings = [], defaultdict(list)
        for row, entry in enumerate(self.entries):
            counts = Counter(terms(entry.text))
            for term, count in counts.items():
                postings[term].append((row, count))
            records.append(
                row.to_bytes(8)
                + attributes.pack(
                    entry_id=entry.id,
                    item_key=row,
                    text=entry.text,
                    conversation=entry.conversation,
                    occurred_at=entry.occurred_at,
                    length=counts.total(),
                )
            )
        return np.frombuffer(b"".join(records), attributes.ATTRIBUTES), postings


class CorpusMaker:
    def __init__(self, notes: list[str]) -> None:
        self._words = [note.split() for note in notes]
        self._vectors = np.array([embed_query(note) for note in notes])
        self._random = np.random.default_rng(0)

    def make(self, size: int) -> Corpus:
        pairs = self._random.integers(len(self._words), size=(size, 2))
        share = self._random.uniform(0.3, 0.7, size=(size, 1)).astype(np.float32)
        vectors = share * self._vectors[pairs[:, 0]] + (1 - share) * self._vectors[pairs[:, 1]]
        entries = []
        for number, (first, second) in enumerate(pairs):
            opening, ending = self._words[first], self._words[second]
            entries.append(
                Entry(
                    id=f"frag_{number:020x}",
                    kind="note",
                    text=" ".join(opening[: (len(opening) + 1) // 2] + ending[len(ending) // 2 :]),
                    occurred_at=_FIRST_DAY + timedelta(days=730 * number / size),
                    conversation=f"talk-{number // NOTES_A_CONVERSATION}",
                )
            )
        return Corpus(entries, vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def _as_stored(vectors: Vector) -> Vector:
    return vectors.astype(np.float16).astype(np.float32)
