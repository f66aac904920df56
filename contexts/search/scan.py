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
from contexts.search.attributes import ONLY_A_TITLE, TRAITS
from contexts.search.embedding import model_name
from contexts.search.models import Signature
from contexts.search.sql import array, half_vector

_ROW = np.dtype([*TRAITS.descr, ("distance", ">f4")])
_POSTING = np.dtype([("term", ">i8"), ("passage", ">i8"), ("count", ">i2")])

# Exact, where an approximate index shared by all owners would lose the results of the small ones.
_SCAN = """
    SELECT
        (SELECT string_agg(
            traits || float4send(CASE WHEN model = %s THEN embedding <#> %s::halfvec ELSE 'NaN' END::real), ''
         ) FROM ({permitted}) AS permitted),
        (SELECT string_agg(int8send(term) || int8send(passage_id) || int2send(count), '')
         FROM search_posting WHERE owner_id = %s AND term = ANY(%s::bigint[]))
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

    traits: NDArray[Any]
    # The product with the query's vector; NaN where either has no vector from the current model.
    closeness: NDArray[np.float32]
    postings: dict[str, Postings]

    def __len__(self) -> int:
        return len(self.traits)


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
        return _unpack(b"", b"", keys)
    sql, parameters = permitted
    values = [*_compared(vector), *parameters, access.owner.pk, array(list(keys.values()))]
    ((rows, postings),) = prepared.run(_SCAN.format(permitted=sql), values, binary=True)
    return _unpack(rows or b"", postings or b"", keys)


def read_passages(access: Access, records: NDArray[Any], vector: Vector | None) -> dict[int, ReadPassage]:
    """The text behind some rows of this caller's scan, by passage id."""
    keys = [array(records["item"].tolist()), array(records["passage"].tolist())]
    rows = prepared.run(_PASSAGES, [*_compared(vector), access.owner.pk, *keys], binary=True)
    return {row[0]: ReadPassage(*row) for row in rows}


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
    return rows.values("traits", "model", "embedding")


def _unpack(packed_rows: bytes, packed_postings: bytes, keys: dict[str, int]) -> Scan:
    rows = np.frombuffer(packed_rows, _ROW)
    ids = rows["passage"].astype(np.int64)
    if (ids[1:] < ids[:-1]).any():
        order = ids.argsort()
        rows, ids = rows.take(order), ids[order]

    postings = np.frombuffer(packed_postings if len(rows) else b"", _POSTING)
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
    by_term = {term: Postings(places[span], counts[span]) for term, span in zip(keys, spans, strict=True)}
    closeness = -rows["distance"].astype(np.float32)
    # A bare word such as "facts" lies close to every short query, so only its keywords count.
    closeness[rows["flags"] & ONLY_A_TITLE > 0] = np.nan
    return Scan(rows, closeness, by_term)
