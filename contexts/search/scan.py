"""Reads all that ranking may use, in one statement, for the permitted passages and no others."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q, QuerySet
from numpy.typing import NDArray

from accounts import prepared
from contexts.core.access import Access
from contexts.core.sql_cache import Clock, compiled
from contexts.core.vector import Vector
from contexts.search.analysis import key_of
from contexts.search.attributes import ATTRIBUTES, ONLY_A_TITLE
from contexts.search.embedding import model_name
from contexts.search.labels import LABELS
from contexts.search.models import FACT, Passage, Signature
from contexts.search.sql import array, half_vector

Scores = NDArray[np.float32]
Mask = NDArray[np.bool_]

_ROW = np.dtype([*ATTRIBUTES.descr, ("distance", ">f4")])
_FACT = np.dtype([("passage", ">i8"), *LABELS.descr])
_POSTING = np.dtype([("term", ">i8"), ("passage", ">i8"), ("count", ">i2")])

_POSTINGS = """
    SELECT string_agg(int8send(term) || int8send(passage_id) || int2send(count), '')
    FROM search_posting WHERE owner_id = %s AND term = ANY(%s::bigint[])
"""

# Exact, where an approximate index shared by all owners would lose the results of the small ones.
_SCAN = f"""
    SELECT
        string_agg(
            attributes || float4send(CASE WHEN model = %s THEN embedding <#> %s::halfvec ELSE 'NaN' END::real), ''
        ),
        string_agg(int8send(passage_id) || coalesce(labels, %s), '') FILTER (WHERE kind = '{FACT}'),
        string_agg(int8send(passage_id), '') FILTER (WHERE retired),
        ({_POSTINGS})
    FROM ({{permitted}}) AS permitted (passage_id, kind, retired, attributes, model, embedding, labels)
"""

_PASSAGES = """
    SELECT id, entry_id, item, kind, source, title, heading, text, expires_at, retired, (
        SELECT CASE WHEN model = %s THEN -(embedding <#> %s::halfvec) END
        FROM search_signature WHERE owner_id = passage.owner_id AND passage_id = passage.id
    )
    FROM search_passage AS passage
    WHERE owner_id = %s AND item_key = ANY(%s::bigint[]) AND id = ANY(%s::bigint[])
"""


class ReadPassage(NamedTuple):
    id: int
    entry_id: str
    item: str
    kind: str
    source: str
    title: str
    heading: str
    text: str
    expires_at: datetime | None
    retired: bool
    cosine: float | None


@dataclass(frozen=True)
class Postings:
    """The rows of a scan that hold one term, and how often each does."""

    rows: NDArray[np.intp]
    counts: NDArray[np.float32]


@dataclass(frozen=True)
class Scan:
    """One row a permitted passage, in the order in which they were made."""

    attributes: NDArray[Any]
    # The product with the query's vector; NaN where either has no vector from the current model.
    closeness: Scores
    postings: dict[str, Postings]
    retired: Mask
    is_fact: Mask
    # One record for each row that is a fact.
    labels: NDArray[Any]

    def __len__(self) -> int:
        return len(self.attributes)

    def has(self, flag: int) -> Mask:
        flagged: Mask = self.attributes["flags"] & flag > 0
        return flagged


def scan(
    access: Access,
    *,
    terms: Iterable[str],
    vector: Vector | None,
    kinds: Collection[str] | None,
    include_retired: bool,
) -> Scan:
    keys = {term: key_of(term) for term in terms}
    permitted = _permitted.sql(access, kinds=None if kinds is None else tuple(kinds), include_retired=include_retired)
    if permitted is None:
        return _unpack(keys, b"", b"", b"", b"")
    sql, parameters = permitted
    values = [*_compared(vector), bytes(LABELS.itemsize), access.owner.pk, array(list(keys.values())), *parameters]
    (packed,) = prepared.run(_SCAN.format(permitted=sql), values)
    return _unpack(keys, *(column or b"" for column in packed))


def read_postings(access: Access, scan: Scan, terms: Collection[str]) -> dict[str, Postings]:
    """The rows of this caller's scan that hold some further terms."""
    if not terms:
        return {}
    keys = {term: key_of(term) for term in terms}
    ((packed,),) = prepared.run(_POSTINGS, [access.owner.pk, array(list(keys.values()))])
    return _postings_by_term(keys, packed or b"", scan.attributes["passage"].astype(np.int64))


def read_passages(access: Access, records: NDArray[Any], vector: Vector | None) -> dict[int, ReadPassage]:
    """The text behind some rows of this caller's scan, by passage id."""
    if not len(records):
        return {}
    rows = prepared.run(_PASSAGES, [*_compared(vector), access.owner.pk, *passage_keys(records)])
    return {row[0]: ReadPassage(*row) for row in rows}


def passage_keys(records: NDArray[Any]) -> tuple[str, str]:
    """What finds some rows of a scan again: the keys of their items, and their own ids."""
    return array(list(set(records["item"].tolist()))), array(records["passage"].tolist())


def entry_ids(access: Access, item_keys: str, ids: str) -> QuerySet[Passage, Any]:
    """A subquery for the ids behind `passage_keys`."""
    return Passage.objects.filter(owner=access.owner, item_key__any=item_keys, id__any=ids).values("entry_id")


def read_vector(access: Access, passage_id: int) -> Vector | None:
    """The vector of a row of this caller's scan, if it is from the current model."""
    signatures = Signature.objects.filter(owner=access.owner, passage_id=passage_id, model=model_name())
    stored = signatures.values_list("embedding", flat=True).first()
    return None if stored is None else np.asarray(stored, np.float32)


def _compared(vector: Vector | None) -> tuple[str | None, prepared.Packed | None]:
    """A null model equals none, so without a vector no product is taken."""
    return (None, None) if vector is None else (model_name(), half_vector(vector))


@compiled
def _permitted(access: Access, *, kinds: tuple[str, ...] | None, include_retired: bool) -> QuerySet[Signature, Any]:
    rows = Signature.objects.filter(access.project_filter)
    rows = access.visible(rows, private_if=Q(expires_at__lte=Clock()) | Q(retired=True))
    if kinds is not None:
        rows = rows.filter(kind__in=kinds)
    if not include_retired:
        rows = rows.filter(retired=False)
    return rows.values("passage_id", "kind", "retired", "attributes", "model", "embedding", "labels")


def _unpack(keys: dict[str, int], packed_rows: bytes, packed_facts: bytes, retired_ids: bytes, postings: bytes) -> Scan:
    rows, facts = _by_passage(np.frombuffer(packed_rows, _ROW)), _by_passage(np.frombuffer(packed_facts, _FACT))
    ids = rows["passage"].astype(np.int64)
    retired, is_fact = np.zeros((2, len(rows)), bool)
    retired[ids.searchsorted(np.frombuffer(retired_ids, ">i8"))] = True
    is_fact[ids.searchsorted(facts["passage"])] = True
    closeness = -rows["distance"].astype(np.float32)
    # A bare word such as "facts" lies close to every short query, so only its keywords count.
    closeness[rows["flags"] & ONLY_A_TITLE > 0] = np.nan
    return Scan(rows, closeness, _postings_by_term(keys, postings, ids), retired, is_fact, facts)


def _by_passage(records: NDArray[Any]) -> NDArray[Any]:
    ids = records["passage"].astype(np.int64)
    return records.take(ids.argsort()) if (ids[1:] < ids[:-1]).any() else records


def _postings_by_term(keys: dict[str, int], packed: bytes, ids: NDArray[np.int64]) -> dict[str, Postings]:
    """Drops the postings of any passage that is not among `ids`, the permitted ones."""
    postings = np.frombuffer(packed if len(ids) else b"", _POSTING)
    posted_ids = postings["passage"].astype(np.int64)
    places = np.searchsorted(ids, posted_ids)
    permitted = np.flatnonzero(ids.take(places, mode="clip") == posted_ids)
    posted_keys = postings["term"][permitted].astype(np.int64)
    # They nearly always come in the index's order, which a stable sort only has to confirm.
    order = posted_keys.argsort(kind="stable")
    posted_keys, permitted = posted_keys[order], permitted[order]
    places, counts = places[permitted], postings["count"][permitted].astype(np.float32)
    wanted = np.array(list(keys.values()), np.int64)
    spans = map(slice, posted_keys.searchsorted(wanted), posted_keys.searchsorted(wanted, side="right"))
    return {term: Postings(places[span], counts[span]) for term, span in zip(keys, spans, strict=True)}
