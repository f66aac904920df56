"""Adding, describing, deleting and restoring sources."""

from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Conflict, Forbidden, PayloadTooLarge
from accounts.quotas import lock_account
from contexts.changes.signals import content_changed
from contexts.core.access import EVERY_SOURCE, Access, Level, no_such_source
from contexts.core.arguments import require_line
from contexts.core.kind import kinds
from contexts.core.models import Source
from contexts.core.names import clean_name
from contexts.core.results import Written

MOST_SOURCES = 200


class SourceWritten(Written):
    id: str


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
