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
from contexts.search.hits import Hit
from contexts.search.query import counted_terms
from contexts.search.ranking import rank_with_retired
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
    # The day on which a note was said, a choice was made or a fact began, in the owner's time zone.
    date: date | None
    expired: bool
    # A fact that has ended. Its snippet says so too.
    past: bool
    seen: Internal[Seen]


class SearchResults(Listing):
    results: list[Found]
    keywords_only: bool
    notice: str | None = None
    # The ids of removed notes that match. `fetch` gives each with the reason for its removal.
    removed: list[str] = []
    seen: Internal[list[Seen]] = []


def search(
    access: Access,
    *,
    query: str,
    source: str | None = None,
    kind: EntryKind | None = None,
    project: str | None = None,
    limit: int = 20,
    cursor: str | None = None,
    vector: Vector | None = None,
) -> SearchResults:
    require_text(query, name="query")
    access = access.in_project(project)
    if source:
        access = access.narrowed(source=clean_name(source))
    depth = min(rows_needed(limit=min(limit, MOST_RESULTS), cursor=cursor), DEEPEST_RESULT)
    kinds = [kind] if kind else None
    ranked, removed = rank_with_retired(access, query=query, vector=vector, kinds=kinds, limit=depth)
    hits, next_cursor = one_page_of(ranked, limit=limit, cursor=cursor, most=MOST_RESULTS)
    terms = counted_terms(query)
    return SearchResults(
        results=[_found(access, hit, terms) for hit in hits],
        next_cursor=next_cursor,
        keywords_only=vector is None,
        notice=_notice(removed, keywords_only=vector is None),
        removed=[hit.id for hit in removed],
        seen=[Seen(hit.id) for hit in removed],
    )


def _notice(removed: list[Hit], *, keywords_only: bool) -> str | None:
    notices = []
    if keywords_only:
        notices.append(_("This search ran on keywords alone. If something is missing, try other words for it."))
    if removed:
        notices.append(_("A removed note matches too, such as a goal that was dropped or done."))
    return " ".join(notices) or None


def _found(access: Access, hit: Hit, terms: Collection[str]) -> Found:
    # A timeline entry may name only a year, and its text says so.
    moment = None if hit.kind == "timeline" else hit.occurred_at
    text = snippet(hit.text, terms)
    return Found(
        id=hit.id,
        kind=hit.kind,
        source=hit.source,
        slug=hit.item.partition("/")[2] or None,
        title=hit.title,
        snippet=_("No longer true: %(fact)s") % {"fact": text} if hit.past else text,
        url=kind_of(hit.id).url(access, hit.item),
        date=moment.astimezone(access.owner.zone).date() if moment else None,
        expired=hit.expired,
        past=hit.past,
        seen=Seen(hit.id),
    )
