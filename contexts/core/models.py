from django.db import models
from django.utils import timezone

from accounts.models import Actor
from accounts.tenancy import OwnedModel, RowPolicy


class Source(OwnedModel):
    """Items and rules point to a source by name, so deleting one hides its items without touching them."""

    name = models.CharField(max_length=80)
    purpose = models.CharField(max_length=200, blank=True)
    created_by = models.ForeignKey(Actor, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    deleted_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [RowPolicy(), models.UniqueConstraint(fields=["owner", "name"], name="source_unique")]
