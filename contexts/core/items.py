"""The abstract models that every kind of item builds on."""

import secrets
from typing import Any, ClassVar, Self

from django.db import models
from django.utils import timezone

from accounts.tenancy import OwnedModel
from contexts.core.access import Tier


def random_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(10)}"


class SourcedModel(OwnedModel):
    """A row in one source with one tier: what `Access.visible` filters."""

    source = models.CharField(max_length=80)
    tier = models.SmallIntegerField(choices=Tier, default=Tier.PRIVATE)

    class Meta:
        abstract = True


class LiveManager(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().filter(deleted_at=None)


class Item(SourcedModel):
    """A page, note, choice or file, with an id and a history. Only its `Kind` writes its row.

    Give the model a unique constraint on `(owner, public_id)`.
    """

    public_id = models.CharField(max_length=170)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    deleted_at = models.DateTimeField(null=True, blank=True)

    objects: ClassVar[models.Manager[Self]] = LiveManager()
    with_deleted: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True
