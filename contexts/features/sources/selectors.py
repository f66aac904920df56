"""Listing the sources that a caller can see."""

from datetime import datetime

from django.db.models import Count, Max

from contexts.core.access import Access, Level, no_such_source
from contexts.core.arguments import one_page_of
from contexts.core.kind import kinds
from contexts.core.models import Source
from contexts.core.names import clean_name
from contexts.core.results import Listing, Result
from contexts.search.index import pending_embeddings


class SourceSummary(Result):
    id: str
    purpose: str
    level: str


class Sources(Listing):
    sources: list[SourceSummary]


class SourceStatus(Result):
    id: str
    pages: int
    notes: int
    choices: int
    files: int
    pending_embeddings: int
    updated_at: datetime | None


def listed_sources(access: Access) -> list[Source]:
    """Those where the caller can suggest, or sees an item. That any other exists is hidden."""
    sources = list(access.sources())
    unproven = {source.name for source in sources if access.rule(source.name).level < Level.SUGGEST}
    for kind in kinds():
        if unproven:
            items = access.visible(kind.model.objects.filter(source__in=unproven))
            unproven -= set(items.order_by().values_list("source", flat=True).distinct())
    return [source for source in sources if source.name not in unproven]


def sources_list(access: Access, *, limit: int = 100, cursor: str | None = None) -> Sources:
    found, next_cursor = one_page_of(listed_sources(access), limit=limit, cursor=cursor)
    return Sources(sources=[_summary(access, source) for source in found], next_cursor=next_cursor)


def sources_status(access: Access, *, id: str) -> SourceStatus:
    name = clean_name(id)
    if not listed_sources(access.narrowed(source=name)):
        raise no_such_source(name)
    tallies = {
        kind.name: access.visible(kind.model.objects.filter(source=name)).aggregate(n=Count("pk"), at=Max("updated_at"))
        for kind in kinds()
    }
    counts = {f"{kind}s": tally["n"] for kind, tally in tallies.items()}
    return SourceStatus(
        id=name,
        **counts,
        pending_embeddings=pending_embeddings(access, name),
        updated_at=max(filter(None, (tally["at"] for tally in tallies.values())), default=None),
    )


def _summary(access: Access, source: Source) -> SourceSummary:
    rule = access.rule(source.name)
    # A purpose is the owner's note to those who work in the source. It has no tier of its own.
    trusted = rule.level >= Level.SUGGEST or access.sees_private(source.name)
    return SourceSummary(id=source.name, purpose=source.purpose if trusted else "", level=rule.level.slug)
