from django.db import models
from django.utils import timezone

from accounts.models import Actor
from accounts.tenancy import OwnedModel, RowPolicy


class Release(OwnedModel):
    """One upload, whose files never change. They are one ZIP in storage."""

    public_id = models.CharField(max_length=40)
    author = models.ForeignKey(Actor, models.CASCADE, related_name="+")
    note = models.CharField(max_length=200, blank=True)
    # Both are of the stored ZIP.
    sha256 = models.CharField(max_length=64)
    byte_size = models.PositiveBigIntegerField()
    # {path: size}
    files = models.JSONField()
    # {path: hashes}: the only inline scripts that each page may run.
    inline_scripts = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)
    # When the owner last put it live.
    approved_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [RowPolicy(), models.UniqueConstraint(fields=["owner", "public_id"], name="release_unique")]

    @property
    def short_name(self) -> str:
        return self.public_id.partition("_")[2][:7]


class Site(OwnedModel):
    """Which release is served at a person's public address. With none, visitors get the plain profile."""

    live = models.ForeignKey(Release, models.SET_NULL, null=True, blank=True, related_name="+")
    # Set by a moderator. It hides the site whichever release is live.
    hidden_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [RowPolicy(), models.UniqueConstraint(fields=["owner"], name="one_site_an_owner")]


class Activation(OwnedModel):
    """A request to put one release live."""

    class Status(models.TextChoices):
        OPEN = "open"
        APPROVED = "approved"
        DECLINED = "declined"
        # The same agent asked again, or the owner put something else live.
        REPLACED = "replaced"

    public_id = models.CharField(max_length=40)
    release = models.ForeignKey(Release, models.CASCADE, related_name="+")
    asked_by = models.ForeignKey(Actor, models.CASCADE, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [RowPolicy(), models.UniqueConstraint(fields=["owner", "public_id"], name="activation_unique")]

    @property
    def is_waiting(self) -> bool:
        return self.status == self.Status.OPEN and self.expires_at > timezone.now()
