"""Listing, adding, deleting and restoring sources."""

from datetime import datetime

from django.db.models import Count, Max
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Conflict, Forbidden, PayloadTooLarge
from accounts.quotas import lock_account
from contexts.access import EVERY_SOURCE, Access, Level, Tier, no_such_source
from contexts.arguments import one_page_of, require_line
from contexts.changes.signals import content_changed
from contexts.kinds import kinds
from contexts.names import clean_name
from contexts.results import Listing, Result, Written
from contexts.search.index import pending_embeddings
from contexts.sources.models import Source

MOST_SOURCES = 200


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


class SourceWritten(Written):
    id: str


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
    counts = {f"{kind}s": tallies.get(kind, {"n": 0})["n"] for kind in ("page", "note", "choice", "file")}
    return SourceStatus(
        id=name,
        **counts,
        pending_embeddings=pending_embeddings(access, name),
        updated_at=max(filter(None, (tally["at"] for tally in tallies.values())), default=None),
    )


def sources_add(access: Access, *, id: str, purpose: str = "") -> SourceWritten:
    name = clean_name(id)
    require_line(purpose, name="purpose", most=200, may_be_blank=True)
    if min(access.rule(EVERY_SOURCE).level, access.rule(name).level) < Level.WRITE:
        raise Forbidden(_("Adding a source needs “write” on every source. The owner can add it in the app."))
    lock_account(access.owner)
    sources = Source.objects.filter(owner=access.owner)
    if existing := sources.filter(name=name).first():
        if existing.deleted_at is not None:
            raise Conflict(_("“%(source)s” is in the trash. Its owner can restore it.") % {"source": name})
        return SourceWritten(status="unchanged", id=name)
    if sources.count() >= MOST_SOURCES:
        raise PayloadTooLarge(_("An account may have %(most)s sources. Use one of those.") % {"most": MOST_SOURCES})
    Source.objects.create(owner=access.owner, name=name, purpose=purpose.strip(), created_by=access.author)
    content_changed.send(Source, owner_id=access.owner.pk, items=[])
    return SourceWritten(status="saved", id=name)


def set_purpose(access: Access, *, id: str, purpose: str) -> None:
    require_line(purpose, name="purpose", most=200, may_be_blank=True)
    source = _own_source(access, id)
    source.purpose = purpose.strip()
    source.save(update_fields=["purpose"])
    content_changed.send(Source, owner_id=access.owner.pk, items=[])


def sources_delete(access: Access, *, id: str) -> SourceWritten:
    return _set_deleted(access, id, timezone.now())


def sources_restore(access: Access, *, id: str) -> SourceWritten:
    return _set_deleted(access, id, None)


def _set_deleted(access: Access, id: str, deleted_at: datetime | None) -> SourceWritten:
    source = _own_source(access, id)
    if (source.deleted_at is None) == (deleted_at is None):
        return SourceWritten(status="unchanged", id=source.name)
    source.deleted_at = deleted_at
    source.save(update_fields=["deleted_at"])
    items = [
        item
        for kind in kinds()
        for item in kind.model.with_deleted.filter(owner=access.owner, source=source.name).values_list(
            "public_id", flat=True
        )
    ]
    content_changed.send(Source, owner_id=access.owner.pk, items=items)
    return SourceWritten(status="saved", id=source.name)


def _own_source(access: Access, id: str) -> Source:
    access.require_owner()
    lock_account(access.owner)
    source = Source.objects.filter(owner=access.owner, name=clean_name(id)).first()
    if source is None:
        raise no_such_source(id)
    return source


def _summary(access: Access, source: Source) -> SourceSummary:
    rule = access.rule(source.name)
    # A purpose is the owner's note to those who work in the source. It has no tier of its own.
    trusted = rule.level >= Level.SUGGEST or rule.ceiling == Tier.PRIVATE
    return SourceSummary(id=source.name, purpose=source.purpose if trusted else "", level=rule.level.slug)
