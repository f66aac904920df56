"""Keeps an item's passages in step with the item. Call it in the owner's scope, holding the account's lock."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from accounts import quotas
from contexts.access import Access, Tier
from contexts.search import traits
from contexts.search.analysis import key_of, terms
from contexts.search.backlog import embed_backlog, lacks_vector
from contexts.search.embedding import Vector, model_name
from contexts.search.models import PROSE_KINDS, Passage, Signature
from contexts.search.splitting import split
from contexts.search.sql import binary_cursor

LONGEST_LABEL = 200
_BATCH = 500


@dataclass(frozen=True)
class Entry:
    """Something to be found. `id` is what `fetch` takes; several entries may share one.

    The title and heading of a page or a file are searched along with its text. Of other kinds, the heading
    is matched by keyword and the title is only shown.
    """

    id: str
    kind: str
    text: str
    title: str = ""
    heading: str = ""
    # Private whatever the item's tier, as the comments of a wider page are.
    private: bool = False
    occurred_at: datetime | None = None
    expires_at: datetime | None = None
    conversation: str = ""
    # No longer current, as a removed note is: left out unless asked for.
    retired: bool = False


class _Piece:
    """A passage as it should be. Cheap to make, because most pieces of an edited item turn out unchanged."""

    def __init__(self, entry: Entry, text: str, *, source: str, tier: int) -> None:
        self.entry, self.text, self.source = entry, text, source
        self.title, self.heading = entry.title[:LONGEST_LABEL], entry.heading[:LONGEST_LABEL]
        self.tier = int(Tier.PRIVATE if entry.private else tier)
        self.searched_title = self.title if entry.kind in PROSE_KINDS else ""
        # A private twin must not hand its place in the order to a visible passage.
        wording = (entry.kind, entry.private, self.searched_title, self.heading, text)
        moments = [moment and moment.timestamp() for moment in (entry.occurred_at, entry.expires_at)]
        details = (entry.id, self.title, source, self.tier, moments, entry.conversation, entry.retired)
        self.wording_key, self.details_key = key_of(repr(wording)), key_of(repr(details))
        self.passage_id: int | None = None

    def count_terms(self) -> Counter[int]:
        found = Counter(terms(f"{self.searched_title}\n{self.heading}\n{self.text}"))
        return Counter({key_of(term): count for term, count in found.items()})


def index_item(
    owner_id: int,
    item: str,
    *,
    source: str,
    tier: int,
    entries: Iterable[Entry],
    vectors: Mapping[str, Vector] | None = None,
) -> None:
    """Make the item's passages those of `entries`. Unchanged wording keeps its postings and its vector.

    `vectors` holds any that the caller has already, by their text.
    """
    pieces = [
        _Piece(entry, text, source=source, tier=tier)
        for entry in entries
        if entry.text.strip() or entry.title or entry.heading
        for text in split(entry.text)
    ]
    changed, gone = _match(owner_id, item, pieces)
    new = [piece for piece in pieces if piece.passage_id is None]
    _delete(owner_id, item, gone)
    unembedded = 0
    for start in range(0, len(changed), _BATCH):
        _update(owner_id, item, changed[start : start + _BATCH])
    for start in range(0, len(new), _BATCH):
        unembedded += _insert(owner_id, item, new[start : start + _BATCH], vectors or {})
    quotas.charge(owner_id, passages=len(new) - len(gone))
    if unembedded and model_name():
        embed_backlog.enqueue(owner_id)


def drop_item(owner_id: int, item: str) -> None:
    index_item(owner_id, item, source="", tier=Tier.PRIVATE, entries=())


def pending_embeddings(access: Access, source: str) -> int:
    """How many passages in sight are still found by their keywords alone. None wait when embedding is off."""
    if not model_name():
        return 0
    return access.visible(Signature.objects.filter(lacks_vector(), source=source)).count()


def _match(owner_id: int, item: str, pieces: Sequence[_Piece]) -> tuple[list[_Piece], list[int]]:
    """Give each piece the stored passage with its wording. Returns pieces whose details differ, and ids left over."""
    stored: dict[int, deque[tuple[int, int]]] = defaultdict(deque)
    rows = Passage.objects.filter(owner_id=owner_id, item_key=key_of(item)).order_by("id")
    for passage_id, wording_key, details_key in rows.values_list("id", "wording_key", "details_key"):
        stored[wording_key].append((passage_id, details_key))
    changed = []
    for piece in pieces:
        if twins := stored.get(piece.wording_key):
            piece.passage_id, details_key = twins.popleft()
            if details_key != piece.details_key:
                changed.append(piece)
    return changed, [passage_id for twins in stored.values() for passage_id, _ in twins]


def _insert(owner_id: int, item: str, pieces: Sequence[_Piece], vectors: Mapping[str, Vector]) -> int:
    """Returns how many still need a vector."""
    passages, signatures, counts = [], [], [piece.count_terms() for piece in pieces]
    for piece, counted in zip(pieces, counts, strict=True):
        passages.append(_passage(owner_id, item, piece))
        passages[-1].term_keys = np.array(list(counted), dtype=">i8").tobytes()
    Passage.objects.bulk_create(passages)
    for passage, piece, counted in zip(passages, pieces, counts, strict=True):
        signatures.append(_signature(passage, piece, length=counted.total()))
        if (vector := vectors.get(passage.embedded_text)) is not None:
            signatures[-1].model, signatures[-1].embedding = model_name(), vector
    Signature.objects.bulk_create(signatures)
    with binary_cursor() as cursor:
        cursor.execute(
            "INSERT INTO search_posting (owner_id, term, passage_id, count) "
            "SELECT %s, * FROM unnest(%b::bigint[], %b::bigint[], %b::smallint[])",
            [
                owner_id,
                [term for counted in counts for term in counted],
                [passage.id for passage, counted in zip(passages, counts, strict=True) for _ in counted],
                [count for counted in counts for count in counted.values()],
            ],
        )
    return sum(not signature.model for signature in signatures)


def _update(owner_id: int, item: str, pieces: Sequence[_Piece]) -> None:
    # Upserts, because Django's bulk_update spends longer building its CASE than PostgreSQL does running it.
    passages = Passage.objects.bulk_create(
        [_passage(owner_id, item, piece) for piece in pieces],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["entry_id", "source", "title", "expires_at", "retired", "details_key"],
    )
    Signature.objects.bulk_create(
        [
            _signature(passage, piece, length=piece.count_terms().total())
            for passage, piece in zip(passages, pieces, strict=True)
        ],
        update_conflicts=True,
        unique_fields=["owner", "passage"],
        update_fields=["source", "tier", "expires_at", "retired", "traits"],
    )


def _delete(owner_id: int, item: str, passage_ids: list[int]) -> None:
    if not passage_ids:
        return
    with binary_cursor() as cursor:
        cursor.execute(
            "DELETE FROM search_signature WHERE owner_id = %s AND passage_id = ANY(%s::bigint[])",
            [owner_id, passage_ids],
        )
        cursor.execute(
            "DELETE FROM search_passage WHERE owner_id = %s AND item_key = %s AND id = ANY(%s::bigint[]) "
            "RETURNING id, term_keys",
            [owner_id, key_of(item), passage_ids],
        )
        cursor.executemany(
            "DELETE FROM search_posting WHERE owner_id = %s AND term = ANY(%b::bigint[]) AND passage_id = %s",
            [
                (owner_id, np.frombuffer(term_keys, ">i8").tolist(), passage_id)
                for passage_id, term_keys in cursor.fetchall()
            ],
        )


def _passage(owner_id: int, item: str, piece: _Piece) -> Passage:
    return Passage(
        id=piece.passage_id,
        owner_id=owner_id,
        item=item,
        item_key=key_of(item),
        entry_id=piece.entry.id,
        kind=piece.entry.kind,
        source=piece.source,
        title=piece.title,
        heading=piece.heading,
        text=piece.text,
        expires_at=piece.entry.expires_at,
        retired=piece.entry.retired,
        wording_key=piece.wording_key,
        details_key=piece.details_key,
    )


def _signature(passage: Passage, piece: _Piece, *, length: int) -> Signature:
    return Signature(
        owner_id=passage.owner_id,
        passage_id=passage.id,
        source=passage.source,
        tier=piece.tier,
        kind=passage.kind,
        expires_at=passage.expires_at,
        retired=passage.retired,
        traits=traits.pack(
            passage_id=passage.id,
            entry_id=passage.entry_id,
            item_key=passage.item_key,
            heading=passage.heading,
            text=passage.text,
            conversation=piece.entry.conversation and f"{passage.source}/{piece.entry.conversation}",
            occurred_at=piece.entry.occurred_at,
            length=length,
        ),
    )
