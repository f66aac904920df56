"""The `search` operation."""

from collections.abc import Collection
from datetime import date
from typing import Annotated

from django.utils.translation import gettext as _
from pydantic import GetPydanticSchema
from pydantic_core import core_schema

from contexts.core.access import Access
from contexts.core.arguments import one_page_of, require_text, rows_needed
from contexts.core.kind import kind_of, search_kinds
from contexts.core.names import clean_name
from contexts.core.results import Internal, Listing, Result, Seen
from contexts.core.vector import Vector
from contexts.search.query import counted_terms
from contexts.search.ranking import Hit, rank
from contexts.search.snippets import snippet

MOST_RESULTS = 50
DEEPEST_RESULT = 1000

# One of the registered kinds. The list is read when the schema is built, after every app has loaded.
EntryKind = Annotated[str, GetPydanticSchema(lambda *_: core_schema.literal_schema(list(search_kinds())))]


class Found(Result):
    id: str
    kind: str
    source: str
    slug: str | None
    title: str
    snippet: str
    url: str
    # The day on which a note was said or a choice was made, in the owner's time zone.
    date: date | None
    expired: bool
    seen: Internal[Seen]


class SearchResults(Listing):
    results: list[Found]
    keywords_only: bool
    notice: str | None = None


def search(
    access: Access,
    *,
    query: str,
    source: str | None = None,
    kind: EntryKind | None = None,
    limit: int = 20,
    cursor: str | None = None,
    vector: Vector | None = None,
) -> SearchResults:
    require_text(query, name="query")
    if source:
        access = access.narrowed(source=clean_name(source))
    depth = min(rows_needed(limit=min(limit, MOST_RESULTS), cursor=cursor), DEEPEST_RESULT)
    ranked = rank(access, query=query, vector=vector, kinds=[kind] if kind else None, limit=depth)
    hits, next_cursor = one_page_of(ranked, limit=limit, cursor=cursor, most=MOST_RESULTS)
    terms = counted_terms(query)
    notice = _("This search ran on keywords alone. If something is missing, try other words for it.")
    return SearchResults(
        results=[_found(access, hit, terms) for hit in hits],
        next_cursor=next_cursor,
        keywords_only=vector is None,
        notice=notice if vector is None else None,
    )


def _found(access: Access, hit: Hit, terms: Collection[str]) -> Found:
    # A timeline entry may name only a year, and its text says so.
    moment = None if hit.kind == "timeline" else hit.occurred_at
    return Found(
        id=hit.id,
        kind=hit.kind,
        source=hit.source,
        slug=hit.item.partition("/")[2] or None,
        title=hit.title,
        snippet=snippet(hit.text, terms),
        url=kind_of(hit.id).url(access, hit.item),
        date=moment.astimezone(access.owner.zone).date() if moment else None,
        expired=hit.expired,
        seen=Seen(hit.id),
    )
