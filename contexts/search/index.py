"""Keeps an item's passages in step with the item. Call it in the owner's scope, holding the account's lock."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from accounts import quotas
from contexts.core.access import Access, Tier
from contexts.core.kind import is_document
from contexts.core.sql_cache import compiled
from contexts.core.vector import Vector
from contexts.search import attributes, storage
from contexts.search.analysis import key_of, terms
from contexts.search.backlog import embed_backlog, lacks_vector, vector_columns
from contexts.search.embedding import model_name
from contexts.search.models import FACT, Passage, Signature, embedded_text
from contexts.search.passages import split
from contexts.search.sql import array

LONGEST_LABEL = 200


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
    # A fact that has ended. It is private, whatever the item's tier.
    past: bool = False
    # Found only by calls about this project.
    project: str = ""
    # A fact about someone or something other than the owner.
    has_entity: bool = False
    # A question that is stored with its answer, so its question mark does not lower it.
    answered: bool = False


class _Piece:
    """A passage as it should be. Cheap to make, because most pieces of an edited item turn out unchanged."""

    def __init__(self, entry: Entry, text: str, *, source: str, tier: int) -> None:
        self.entry, self.text, self.source = entry, text, source
        self.title = entry.title[:LONGEST_LABEL]
        # A document's headings may be of any length. Other kinds limit theirs, and need every keyword in them.
        self.heading = entry.heading[:LONGEST_LABEL] if is_document(entry.kind) else entry.heading
        self.tier = int(Tier.PRIVATE if entry.private or entry.past else tier)
        self.searched_title = self.title if is_document(entry.kind) else ""
        # `private` is part of it, or a visible passage could inherit the id, and so the rank, of a hidden copy.
        wording = (entry.kind, entry.private, self.searched_title, self.heading, text)
        moments = [moment and moment.timestamp() for moment in (entry.occurred_at, entry.expires_at)]
        marks = [mark for mark in (entry.past, entry.project, entry.has_entity and "entity", entry.answered) if mark]
        details = (entry.id, self.title, source, self.tier, moments, entry.conversation, entry.retired, *marks)
        self.wording_key, self.details_key = key_of(repr(wording)), key_of(repr(details))
        self.passage_id: int | None = None

    def row(self, place: Mapping[str, Any], vectors: Mapping[str, Vector]) -> dict[str, Any]:
        """The parameters of `storage`'s statements."""
        entry = self.entry
        counts = Counter(terms(f"{self.searched_title}\n{self.heading}\n{self.text}"))
        vector = vectors.get(embedded_text(entry.kind, self.title, self.heading, self.text))
        return {
            **place,
            "id": self.passage_id,
            "entry_id": entry.id,
            "kind": entry.kind,
            "source": self.source,
            "tier": self.tier,
            "title": self.title,
            "heading": self.heading,
            "text": self.text,
            "expires_at": entry.expires_at,
            "retired": entry.retired,
            "project": entry.project,
            "wording_key": self.wording_key,
            "details_key": self.details_key,
            "terms": array([key_of(term) for term in counts]),
            "counts": array(list(counts.values())),
            **vector_columns(vector, kind=entry.kind, heading=self.heading),
            "attributes": attributes.pack(
                entry_id=entry.id,
                item_key=place["item_key"],
                text=self.text,
                conversation=entry.conversation and f"{self.source}/{entry.conversation}",
                occurred_at=entry.occurred_at,
                length=counts.total(),
                past=entry.past,
                has_entity=entry.has_entity,
                answered=entry.answered,
            ),
        }


def index_item(
    owner_id: int,
    item: str,
    *,
    source: str,
    tier: int,
    entries: Iterable[Entry],
    vectors: Mapping[str, Vector] | None = None,
    replacing: Sequence[str] | None = None,
) -> None:
    """Make the item's passages those of `entries`. Unchanged wording keeps its postings and its vector.

    `vectors` holds any that the caller has already, by their text. With `replacing`, `entries` take the place
    of only the entries with those ids, and the item's other passages stay.
    """
    pieces = [
        _Piece(entry, text, source=source, tier=tier)
        for entry in entries
        if entry.text.strip() or entry.title or entry.heading
        for text in split(entry.text)
    ]
    place = {"owner": owner_id, "item": item, "item_key": key_of(item)}
    if replacing is None:
        stored = _stored(owner_id, place["item_key"])
    else:
        stored = _stored_for_entries(owner_id, place["item_key"], list(replacing)) if replacing else []
    changed, gone = _match(stored, pieces)
    new = [piece.row(place, vectors or {}) for piece in pieces if piece.passage_id is None]
    storage.write(storage.DELETE, [{**place, "id": passage_id} for passage_id in gone])
    storage.write(storage.UPDATE, [piece.row(place, {}) for piece in changed])
    storage.write(storage.INSERT, new)
    quotas.charge(owner_id, passages=len(new) - len(gone))
    if model_name() and any(not row["model"] or (row["kind"] == FACT and not row["labels"]) for row in new):
        embed_backlog.enqueue(owner_id)


def drop_item(owner_id: int, item: str) -> None:
    index_item(owner_id, item, source="", tier=Tier.PRIVATE, entries=())


def pending_embeddings(access: Access, source: str) -> int:
    """How many visible passages are still found by their keywords alone. None wait when embedding is off."""
    if not model_name():
        return 0
    return access.visible(Signature.objects.filter(lacks_vector(), source=source)).count()


@compiled
def _stored(owner_id: int, item_key: int) -> QuerySet[Passage, tuple[int, int, int]]:
    passages = Passage.objects.filter(owner_id=owner_id, item_key=item_key).order_by("id")
    return passages.values_list("id", "wording_key", "details_key")


@compiled
def _stored_for_entries(owner_id: int, item_key: int, ids: list[str]) -> QuerySet[Passage, tuple[int, int, int]]:
    passages = Passage.objects.filter(owner_id=owner_id, item_key=item_key, entry_id__any=ids).order_by("id")
    return passages.values_list("id", "wording_key", "details_key")


def _match(stored: Iterable[tuple[int, int, int]], pieces: Sequence[_Piece]) -> tuple[list[_Piece], list[int]]:
    """Give each piece the stored passage with its wording. Returns pieces whose details differ, and ids left over."""
    by_wording: dict[int, deque[tuple[int, int]]] = defaultdict(deque)
    for passage_id, wording_key, details_key in stored:
        by_wording[wording_key].append((passage_id, details_key))
    changed = []
    for piece in pieces:
        if twins := by_wording.get(piece.wording_key):
            piece.passage_id, details_key = twins.popleft()
            if details_key != piece.details_key:
                changed.append(piece)
    return changed, [passage_id for twins in by_wording.values() for passage_id, _ in twins]
