import hashlib
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Actor
from accounts.tenancy import OwnedModel, RowPolicy
from contexts.core.access import Tier
from contexts.core.kind import kind_of


class Import(OwnedModel):
    """One upload, on its way from being read to being reported."""

    class Status(models.TextChoices):
        READING = "reading", _("Being read")
        READY = "ready", _("Waiting for you")
        RUNNING = "running", _("Importing")
        DONE = "done", _("Imported")
        FAILED = "failed", _("Could not be read")

    public_id = models.CharField(max_length=40)
    name = models.CharField(max_length=255)
    status = models.CharField(max_length=10, choices=Status, default=Status.READING)
    formats = ArrayField(models.TextField(), default=list)
    # Our own export, whose items keep their sources and their history.
    is_vault = models.BooleanField(default=False)
    # The language of the titles and reasons that a worker writes.
    language = models.CharField(max_length=10)
    error = models.TextField(blank=True)
    # Guesses about the upload as a whole, for the preview and the report.
    warnings = ArrayField(models.TextField(), default=list, db_default=[])
    # Which of several people in the upload the owner is, once they have said.
    chosen_user = models.CharField(max_length=200, blank=True, db_default="")
    # How often reading has started. A file that kills the worker must not be tried for ever.
    readings = models.PositiveSmallIntegerField(default=0)
    # Empty leaves each item in the source that its reader suggested.
    source = models.CharField(max_length=80, blank=True)
    # The author of all that it adds, which is how it is undone. Made when the owner confirms.
    actor = models.OneToOneField(Actor, models.CASCADE, null=True, related_name="+")
    is_arranged = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [RowPolicy(), models.UniqueConstraint(fields=["owner", "public_id"], name="import_unique")]

    @property
    def rows(self) -> "models.QuerySet[ImportItem]":
        return ImportItem.objects.filter(owner_id=self.owner_id, job=self).order_by("pk")


class ImportItem(OwnedModel):
    """A line of an import's plan, and later of its report.

    Its outcome changes in the transaction that stores it, so a killed worker loses and doubles nothing.
    """

    class Kind(models.TextChoices):
        SOURCE = "source", _("Source")
        PAGE = "page", _("Page")
        FACT = "fact", _("Fact")
        ENTRY = "entry", _("Timeline entry")
        NOTE = "note", _("Note")
        CHOICE = "choice", _("Choice")
        FILE = "file", _("File")
        SETTING = "setting", _("Setting")
        RELEASE = "release", _("Site release")

    class Outcome(models.TextChoices):
        WAITING = "waiting"
        UNTICKED = "unticked"
        KNOWN = "known"
        SKIPPED = "skipped"
        ADDED = "added"

    class Resolution(models.TextChoices):
        KEEP_BOTH = "keep_both", _("Both are true")
        REPLACE = "replace", _("This one ends the other")
        AS_PAST = "as_past", _("The other ends this one")

    HAS_CONFLICT = ~models.Q(conflict_with="") | models.Q(conflict_row__isnull=False)

    job = models.ForeignKey(Import, models.CASCADE, db_index=False, related_name="+")
    # Empty for something that could not be read.
    kind = models.CharField(max_length=10, choices=Kind, blank=True)
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.WAITING)
    origin = models.TextField()
    source = models.CharField(max_length=80, blank=True)
    slug = models.CharField(max_length=80, blank=True)
    tier = models.SmallIntegerField(choices=Tier, default=Tier.PRIVATE)
    # Why it was skipped, or what the owner should know about it.
    remark = models.TextField(blank=True)
    # Unticked from the start, for the reason in `remark`.
    is_doubtful = models.BooleanField(default=False, db_default=False)
    # What it may conflict with: the id of an item that the account has, or another row of this import.
    conflict_with = models.TextField(blank=True, db_default="")
    conflict_row = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+"
    )
    resolution = models.CharField(
        max_length=10, choices=Resolution, default=Resolution.KEEP_BOTH, db_default="keep_both"
    )
    # The id of the page or file that holds it, or is to.
    address = models.CharField(max_length=170, blank=True)
    # A hash by which a later import recognises the same item.
    fingerprint = models.CharField(max_length=64, blank=True)
    # Emptied when the import ends, so that erasing an item leaves none of its words here. A doubtful item that was
    # left out keeps the start of its title, for the report.
    title = models.TextField(blank=True)
    content = models.JSONField(default=dict)

    class Meta:
        constraints = [RowPolicy()]
        indexes = [
            models.Index(fields=["job", "outcome", "id"], name="import_item_by_outcome"),
            models.Index(fields=["owner", "outcome"], name="import_item_by_owner"),
        ]

    @property
    def resolutions(self) -> list[tuple[str, Any]]:
        """The answers to its conflict, with their labels."""
        if self.kind != self.Kind.PAGE:
            return list(self.Resolution.choices)
        labels = [_("Keep both"), _("Replace mine, which stays in its history"), _("Keep only mine")]
        return list(zip(self.Resolution.values, labels, strict=True))

    @property
    def resolution_label(self) -> Any:
        return dict(self.resolutions)[self.resolution]

    @property
    def fact_id(self) -> str:
        """The id of the fact that this row becomes. Derived, so that the report finds the fact without its words."""
        return "fact_" + hashlib.sha256(f"{self.job_id}:{self.pk}".encode()).hexdigest()[:10]

    @property
    def path(self) -> str:
        """Where the owner sees what holds it."""
        return kind_of(self.address).path(self.address)
