"""The tables that a request reads before it knows its owner, so none has a row policy."""

from functools import cached_property
from typing import ClassVar
from zoneinfo import ZoneInfo

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(handle=(username or "").lower())


class User(AbstractBaseUser, PermissionsMixin):
    handle = models.CharField(_("handle"), max_length=30, unique=True)
    email = models.EmailField(_("email"))
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC")
    language = models.CharField(_("language"), max_length=10, blank=True)
    wants_daily_email = models.BooleanField(default=False)
    reminded_on = models.DateField(null=True, blank=True)
    is_active = models.BooleanField(default=True)
    is_staff = models.BooleanField(default=False)
    date_joined = models.DateTimeField(default=timezone.now)
    # A suspended person still signs in, to read why and to export. Their agents and visitors are refused.
    suspended_at = models.DateTimeField(null=True, blank=True)
    # Empty means the site's default.
    max_bytes = models.PositiveBigIntegerField(null=True, blank=True)
    max_passages = models.PositiveIntegerField(null=True, blank=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "handle"
    EMAIL_FIELD = "email"
    REQUIRED_FIELDS = ["email"]

    class Meta:
        constraints = [models.UniqueConstraint(Lower("email"), name="user_email_unique")]

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def is_suspended(self) -> bool:
        return self.suspended_at is not None

    @cached_property
    def actor(self) -> "Actor":
        """The author of what this person writes themselves."""
        return self.actors.get(kind=Actor.Kind.OWNER)


class RetiredHandle(models.Model):
    """The handle of a deleted account, kept so that nobody inherits links that point to it."""

    handle = models.CharField(max_length=30, primary_key=True)


class Actor(models.Model):
    """An author of changes in one account."""

    class Kind(models.TextChoices):
        OWNER = "owner"
        GRANT = "grant"
        IMPORT = "import"
        # An author in history that was restored from an export.
        FORMER = "former"

    owner = models.ForeignKey(User, models.CASCADE, related_name="actors")
    kind = models.CharField(max_length=10, choices=Kind)
    label = models.CharField(max_length=100)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner"], condition=models.Q(kind="owner"), name="one_owner_actor")
        ]

    def __str__(self) -> str:
        return self.label


class Usage(models.Model):
    """What an account holds against its quota. Its row is also the lock that orders the account's writes."""

    owner = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="usage")
    bytes = models.BigIntegerField(default=0)
    passages = models.IntegerField(default=0)


class Job(models.Model):
    """Background work that is still to do. See `accounts.jobs`."""

    owner = models.ForeignKey(User, models.CASCADE, db_index=False, related_name="+")
    task = models.CharField(max_length=200)
    key = models.TextField(blank=True)
    queue = models.CharField(max_length=20)
    # Raised each time the work is asked for again, so that a run can tell that it is already out of date.
    revision = models.PositiveIntegerField(default=1)
    failures = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    # Raised after each run, so that a second copy of the same message does nothing.
    turn = models.PositiveIntegerField(db_default=0)
    # When the job is due.
    resend_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "task", "key"], name="job_unique")]
