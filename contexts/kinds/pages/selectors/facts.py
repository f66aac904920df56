"""The `recall` operation."""

from collections.abc import Sequence

from django.db.models import QuerySet

from contexts.core.access import Access
from contexts.core.arguments import one_page_of, require_text, rows_needed
from contexts.core.results import Internal, Listing, Result, Seen
from contexts.core.sql_cache import compiled
from contexts.core.vector import Vector
from contexts.kinds.pages.deduplication import subject_of
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.visibility import visible_facts
from contexts.search.ranking import rank

MOST_RANKED = 200


class Recalled(Result):
    id: str
    entity: str
    statement: str
    key: str | None
    confidence: float | None
    valid_until: str | None
    expired: bool
    seen: Internal[Seen]


class Facts(Listing):
    facts: list[Recalled]


def recall(
    access: Access,
    *,
    query: str | None = None,
    entity: str | None = None,
    include_expired: bool = False,
    limit: int = 30,
    cursor: str | None = None,
    vector: Vector | None = None,
) -> Facts:
    subject = subject_of(access.owner, entity) if entity else None
    ordered: QuerySet[Fact] | Sequence[Fact]
    if query and query.strip():
        require_text(query, name="query")
        # Most of what ranks first is kept, so the deep search is seldom made.
        for depth in (min(rows_needed(limit=limit, cursor=cursor), MOST_RANKED), MOST_RANKED):
            ids = [hit.id for hit in rank(access, query=query, vector=vector, kinds=["fact"], limit=depth)]
            by_id = {fact.public_id: fact for fact in _facts_named(access, ids, include_expired=include_expired)}
            ordered = [by_id[id] for id in ids if id in by_id and subject in (None, by_id[id].subject)]
            if len(ordered) == len(ids) or len(ids) < depth:
                break
    else:
        facts = visible_facts(access, include_expired=include_expired).order_by("-stated_at", "pk")
        ordered = facts.filter(subject=subject) if subject else facts
    found, next_cursor = one_page_of(ordered, limit=limit, cursor=cursor)
    return Facts(facts=[_recalled(access, fact) for fact in found], next_cursor=next_cursor)


@compiled
def _facts_named(access: Access, ids: list[str], *, include_expired: bool) -> QuerySet[Fact]:
    return visible_facts(access, include_expired=include_expired).filter(public_id__any=ids)


def _recalled(access: Access, fact: Fact) -> Recalled:
    return Recalled(
        id=fact.public_id,
        entity=fact.entity or access.owner.handle,
        statement=fact.statement,
        key=fact.key or None,
        confidence=fact.confidence,
        valid_until=fact.valid_until or None,
        expired=fact.is_expired,
        seen=Seen(fact.public_id),
    )
