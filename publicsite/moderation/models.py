"""Moderators read these across owners, so they have no row policy, and hold no text that was private."""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class Subject(models.TextChoices):
    PROFILE = "profile", pgettext_lazy("moderation", "Profile")
    PAGE = "page", pgettext_lazy("moderation", "Page")
    SITE = "site", pgettext_lazy("moderation", "Custom site")


class Copy(models.Model):
    """A page or a site as visitors saw it. Reports of the same version share one."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, db_index=False, related_name="+")
    # The id of a page or of a release.
    item = models.CharField(max_length=170)
    title = models.TextField()
    # A page's cleaned form, or a site's words.
    text = models.TextField()
    # [{id, name, sha256, is_image}]
    files = models.JSONField(default=list)
    checksum = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "item", "checksum"], name="copy_unique")]

    @property
    def is_page(self) -> bool:
        return "/" in self.item


IN_FORCE = models.Q(lifted_at=None) & ~models.Q(kind="dismissal")


class Decision(models.Model):
    """What a moderator decided about an account, with the reason that its owner reads."""

    class Kind(models.TextChoices):
        DISMISSAL = "dismissal", _("Report dismissed")
        PAGE = "page", _("Page hidden")
        SITE = "site", _("Site hidden")
        SUSPENSION = "suspension", _("Account suspended")

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="decisions")
    kind = models.CharField(max_length=10, choices=Kind)
    # The page concerned, if it is about one.
    item = models.CharField(max_length=170, blank=True)
    reason = models.TextField()
    copy = models.ForeignKey(Copy, models.SET_NULL, null=True, related_name="decisions")
    # These recognise a hidden page that is published again under another name. See `hidden_pages`.
    fingerprint = ArrayField(models.BigIntegerField(), default=list)
    file_hashes = ArrayField(models.TextField(), default=list)
    at = models.DateTimeField(default=timezone.now)
    lifted_at = models.DateTimeField(null=True)
    # Whether the decision, or a moderator's later reply, is unread by the owner.
    is_news = models.BooleanField(default=True)
    # Since when an answer from the owner has waited for a moderator.
    waiting_since = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner", "kind", "item"], condition=IN_FORCE, name="decision_in_force_once")
        ]

    @property
    def is_in_force(self) -> bool:
        return self.lifted_at is None and self.kind != self.Kind.DISMISSAL


class Remark(models.Model):
    """The owner's answer to a decision, or a moderator's reply."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="remarks")
    by_owner = models.BooleanField()
    text = models.TextField()
    # The hidden page as it is now, if the owner chose to show it.
    copy = models.ForeignKey(Copy, models.SET_NULL, null=True, related_name="remarks")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]


class Report(models.Model):
    """Nothing in it says who sent it, and the owner never sees it."""

    class Category(models.TextChoices):
        SPAM = "spam", _("Spam or a scam")
        IMPERSONATION = "impersonation", _("Pretends to be someone else")
        HARASSMENT = "harassment", _("Harassment or hate")
        PRIVACY = "privacy", _("Shows someone’s private information")
        ILLEGAL = "illegal", _("Illegal or stolen content")
        OTHER = "other", _("Something else")

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="reports")
    subject = models.CharField(max_length=10, choices=Subject)
    # The page's id, in a report of a page.
    item = models.CharField(max_length=170, blank=True)
    category = models.CharField(max_length=20, choices=Category)
    details = models.TextField(blank=True)
    # The profile's name and headline when the report was sent.
    name = models.CharField(max_length=100)
    headline = models.CharField(max_length=160, blank=True)
    copies = models.ManyToManyField(Copy, related_name="reports")
    # Whether the owner has since erased some of what was copied.
    has_gaps = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)
    # Empty while the report is open.
    decision = models.ForeignKey(Decision, models.CASCADE, null=True, related_name="reports")


class AuditEntry(models.Model):
    """One line of the log. A trigger refuses to change or delete it.

    It outlives accounts, so it names people by handle, and holds nothing that an owner wrote.
    """

    class Action(models.TextChoices):
        DISMISS = "dismiss", _("Dismissed a report")
        HIDE_PAGE = "hide_page", _("Hid a page")
        HIDE_SITE = "hide_site", _("Hid a site")
        SUSPEND = "suspend", _("Suspended an account")
        REINSTATE = "reinstate", _("Reinstated")
        UPHOLD = "uphold", _("Kept a decision")
        SET_QUOTA = "set_quota", _("Set a quota")
        APPOINT = "appoint", _("Appointed a moderator")
        REMOVE = "remove", _("Removed a moderator")
        BLOCK = "block", _("Blocked a client")
        UNBLOCK = "unblock", _("Unblocked a client")
        SET_SIGNUP = "set_signup", _("Changed who may sign up")
        INVITE = "invite", _("Made an invitation")
        WITHDRAW = "withdraw", _("Withdrew an invitation")

    at = models.DateTimeField(default=timezone.now)
    moderator = models.CharField(max_length=30)
    action = models.CharField(max_length=20, choices=Action)
    # A handle, a client's id, an invitation's number or a sign-up mode.
    target = models.TextField()
    detail = models.TextField(blank=True)
    decision_number = models.BigIntegerField(null=True)

    class Meta:
        db_table = "moderation_deed"


class DailyCalls(models.Model):
    """How many receipts one day (UTC) left, over all accounts."""

    day = models.DateField(primary_key=True)
    calls = models.PositiveBigIntegerField()
    # The id of the day's first receipt, where a recount can start.
    first_receipt = models.BigIntegerField()
