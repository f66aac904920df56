"""A visitor's request reads these to learn its owner, so they have no row policy."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from grants.models import Grant


class Profile(models.Model):
    owner = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    name = models.CharField(_("Name"), max_length=100, blank=True)
    headline = models.CharField(_("Headline"), max_length=160, blank=True)
    is_indexed = models.BooleanField(_("Let search engines list my profile"), default=False)
    # Empty while the profile is off.
    published_at = models.DateTimeField(null=True, blank=True, db_index=True)

    @property
    def is_on(self) -> bool:
        return self.published_at is not None

    @property
    def display_name(self) -> str:
        return self.name or self.owner.handle

    @property
    def path(self) -> str:
        return f"/u/{self.owner.handle}/"


class ShareLink(models.Model):
    grant = models.OneToOneField(Grant, models.CASCADE, related_name="share_link")
    digest = models.CharField(max_length=64, unique=True)
