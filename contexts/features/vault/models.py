from django.db import models

from accounts.tenancy import OwnedModel, RowPolicy

LONGEST_ITEM = 170


class StaleItem(OwnedModel):
    """An item whose copy in storage is out of date.

    Each change adds a row of its own, so the mirror can delete the rows that it saw and lose none that came later.
    """

    item = models.CharField(max_length=LONGEST_ITEM)

    class Meta:
        constraints = [RowPolicy()]
        indexes = [models.Index(fields=["owner", "item"], name="stale_by_item")]


class UnfinishedRebuild(OwnedModel):
    """Marks an account whose vault holds items that the database still lacks, so workers must not change it."""

    class Meta:
        constraints = [RowPolicy(), models.UniqueConstraint(fields=["owner"], name="rebuild_unique")]
