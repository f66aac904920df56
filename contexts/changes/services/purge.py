"""Deleting for good: the trash after its time, and versions that are both old and surplus."""

from collections.abc import Collection
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.db.models import F, Q, Window
from django.db.models.functions import Lag, RowNumber
from django.utils import timezone

from accounts.models import User
from accounts.quotas import lock_account
from contexts.changes.models import Change
from contexts.changes.services.history import drop_changes, take_snapshots
from contexts.changes.signals import content_changed, items_destroyed
from contexts.core.kind import Kind, kinds
from contexts.core.models import Source


def destroy_items(owner: User, kind: Kind[Any], identities: Collection[str]) -> None:
    """Remove the items, their history, and every suggested change to them."""
    if not identities:
        return
    changes = Change.objects.filter(owner=owner, identity__in=identities)
    names = set(changes.values_list("item", flat=True).distinct())
    for row in kind.with_identities(owner, identities).iterator(chunk_size=100):
        names.add(row.public_id)
        kind.destroy(row)
    drop_changes(owner, changes)
    content_changed.send(Change, owner_id=owner.pk, items=sorted(names))
    names -= set(kind.model.objects.filter(owner=owner, public_id__in=names).values_list("public_id", flat=True))
    items_destroyed.send(kind.model, owner=owner, items=sorted(names))


def purge(owner: User) -> None:
    lock_account(owner)
    cutoff = timezone.now() - timedelta(days=settings.ONESELF_RESTORE_DAYS)
    sources = Source.objects.filter(owner=owner, deleted_at__lt=cutoff)
    names = list(sources.values_list("name", flat=True))
    for kind in kinds():
        due = kind.model.with_deleted.filter(Q(deleted_at__lt=cutoff) | Q(source__in=names), owner=owner)
        destroy_items(owner, kind, list(due.values_list(kind.identity_field, flat=True)))
    suggested = Change.objects.filter(owner=owner, suggestion__isnull=False)
    # A rejected suggestion keeps its fingerprint, so that it does not come back, but not its text.
    drop_changes(owner, suggested.filter(Q(source__in=names) | Q(suggestion__decided_at__lt=cutoff)))
    if names:
        sources.delete()
        content_changed.send(Source, owner_id=owner.pk, items=[])
    _drop_old_versions(owner, cutoff)


def _drop_old_versions(owner: User, cutoff: datetime) -> None:
    changes = Change.objects.filter(owner=owner)
    newest_first = partial(Window, partition_by=F("identity"), order_by=F("pk").desc())
    surplus = (
        changes.applied()
        .annotate(age=newest_first(RowNumber()), replaced_at=newest_first(Lag("at")))
        .filter(age__gt=settings.ONESELF_VERSIONS_KEPT, replaced_at__lt=cutoff)
    )
    for identity, last in dict(surplus.order_by("pk").values_list("identity", "pk")).items():
        of_item = changes.filter(identity=identity)
        kept = of_item.applied().filter(pk__gt=last).order_by("pk")
        first = kept[0]
        take_snapshots(owner, [first, *of_item.filter(suggestion__isnull=False, pk__lt=first.pk)])
        drop_changes(owner, of_item.applied().filter(pk__lte=last))
        content_changed.send(Change, owner_id=owner.pk, items=list(kept.reverse().values_list("item", flat=True)[:1]))
