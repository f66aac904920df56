"""What goes for good: the trash after its time, and versions past both of their guarantees."""

from collections.abc import Collection
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.db.models import F, Q, QuerySet, Sum, Window
from django.db.models.functions import Lag, RowNumber
from django.utils import timezone

from accounts.models import User
from accounts.quotas import charge, lock_account
from contexts.changes.models import Change, Suggestion
from contexts.changes.signals import content_changed, items_destroyed
from contexts.core.kind import Kind, kinds
from contexts.core.models import Source


def destroy_items(owner: User, kind: Kind[Any], items: Collection[str]) -> None:
    """Remove the items, their history, and every suggested change to them."""
    if not items:
        return
    for row in kind.model.with_deleted.filter(owner=owner, public_id__in=items).iterator(chunk_size=100):
        kind.destroy(row)
    drop_changes(owner, Change.objects.filter(owner=owner, item__in=items))
    content_changed.send(Change, owner_id=owner.pk, items=list(items))
    items_destroyed.send(kind.model, owner=owner, items=list(items))


def drop_changes(owner: User, changes: QuerySet[Change]) -> None:
    """Delete them and give their bytes back. A waiting suggestion that is left with none goes too."""
    freed = changes.aggregate(size=Sum("size"))["size"]
    if freed is not None:
        changes.delete()
        charge(owner.pk, size=-freed)
        Suggestion.objects.filter(owner=owner, status=Suggestion.Status.PENDING, changes=None).delete()


def purge(owner: User) -> None:
    lock_account(owner)
    cutoff = timezone.now() - timedelta(days=settings.ONESELF_RESTORE_DAYS)
    sources = Source.objects.filter(owner=owner, deleted_at__lt=cutoff)
    names = list(sources.values_list("name", flat=True))
    for kind in kinds():
        due = kind.model.with_deleted.filter(Q(deleted_at__lt=cutoff) | Q(source__in=names), owner=owner)
        destroy_items(owner, kind, list(due.values_list("public_id", flat=True)))
    changes = Change.objects.filter(owner=owner)
    # A rejected suggestion keeps its fingerprint, so that it does not come back, but not its text.
    drop_changes(owner, changes.filter(Q(source__in=names) | Q(suggestion__decided_at__lt=cutoff)))
    if names:
        sources.delete()
        content_changed.send(Source, owner_id=owner.pk, items=[])

    newest_first = partial(Window, partition_by=F("item"), order_by=F("pk").desc())
    surplus = dict(
        changes.applied()
        .annotate(age=newest_first(RowNumber()), replaced_at=newest_first(Lag("at")))
        .filter(age__gt=settings.ONESELF_VERSIONS_KEPT, replaced_at__lt=cutoff)
        .values_list("pk", "item")
    )
    if surplus:
        drop_changes(owner, changes.filter(pk__in=surplus))
        content_changed.send(Change, owner_id=owner.pk, items=sorted(set(surplus.values())))
