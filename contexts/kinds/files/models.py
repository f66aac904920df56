import re

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.addresses import absolute
from accounts.models import Actor
from accounts.tenancy import OwnedModel, RowPolicy
from contexts.core.items import Item
from contexts.kinds.files.formats import FORMATS, Format

FILE_ID = re.compile(r"file_[0-9a-f]{20}")


def media_url(id: str) -> str:
    return absolute(f"/media/{id}")


class File(Item):
    name = models.CharField(max_length=200)
    media_type = models.CharField(max_length=80)
    byte_size = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        constraints = [RowPolicy(), models.UniqueConstraint(fields=["owner", "public_id"], name="file_unique")]
        indexes = [models.Index(fields=["owner", "sha256"], name="file_by_content")]

    @property
    def format(self) -> Format:
        return FORMATS[self.media_type]

    @property
    def url(self) -> str:
        return media_url(self.public_id)

    @property
    def path(self) -> str:
        return reverse("files:read", args=[self.public_id])


class Extraction(OwnedModel):
    """The text extracted from a file. The row exists once extraction has been tried."""

    file = models.OneToOneField(File, models.CASCADE, related_name="extraction")
    # One of `contexts.kinds.files.parsers.Outcome`.
    outcome = models.CharField(max_length=20)
    text = models.TextField(blank=True)
    size = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [RowPolicy()]
        indexes = [models.Index(fields=["owner"], name="extraction_by_owner")]


class Original(models.Model):
    """Bytes in storage, for a file or for the suggestion of one.

    It has no row policy, because a visitor's `/media/<id>` reads it to learn the owner. So it holds no content.
    """

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, db_index=False, related_name="+")
    # Not unique: an export keeps its ids in the account that imports it.
    item = models.CharField(max_length=40)
    # A hash of the id and the bytes. It matches copies of one file, but not the same bytes under another id.
    fingerprint = models.CharField(max_length=64)
    size = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "item"], name="original_unique")]
        indexes = [models.Index(fields=["item"], name="original_by_item")]


class UploadLink(models.Model):
    """Permission to upload one file as `actor`. A credential, so it has no row policy."""

    digest = models.CharField(max_length=64, primary_key=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    actor = models.ForeignKey(Actor, models.CASCADE, related_name="+")
    source = models.CharField(max_length=80)
    filename = models.CharField(max_length=200, blank=True)
    expires_at = models.DateTimeField(default=timezone.now)
