import uuid

from django.db import models
from django.utils import timezone

from accounts.addresses import absolute
from accounts.models import Actor
from accounts.tenancy import OwnedModel, RowPolicy
from contexts.changes.delta import Hunk

# The actions of the owner's own commits that other code looks for.
UNDO, REDO = "undo", "redo"


class Suggestion(OwnedModel):
    """Changes that wait for the owner, who takes or leaves them together."""

    class Status(models.TextChoices):
        PENDING = "pending"
        ACCEPTED = "accepted"
        REJECTED = "rejected"

    public_id = models.CharField(max_length=40)
    actor = models.ForeignKey(Actor, models.CASCADE, related_name="+")
    action = models.CharField(max_length=40)
    # Hashes of `Kind.fingerprint` and `Kind.meaning`, which recognise the suggestion when it is made again.
    fingerprint = models.CharField(max_length=64)
    meaning = models.CharField(max_length=64, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    created_at = models.DateTimeField(default=timezone.now)
    decided_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            RowPolicy(),
            models.UniqueConstraint(fields=["owner", "public_id"], name="suggestion_unique"),
        ]
        indexes = [models.Index(fields=["owner", "status", "actor"], name="suggestion_by_status")]

    @property
    def approval_url(self) -> str:
        return absolute(f"/app/inbox/{self.public_id}/")


class ChangeQuerySet(models.QuerySet["Change"]):
    def applied(self) -> "ChangeQuerySet":
        return self.filter(suggestion=None)

    def moves(self) -> "ChangeQuerySet":
        return self.applied().exclude(moved_from="")

    def without_states(self) -> "ChangeQuerySet":
        return self.defer("before", "after", "delta", "snapshot", "summary")


class Change(OwnedModel):
    """One step of one item. With a suggestion it is only proposed: accepting appends a change of its own."""

    actor = models.ForeignKey(Actor, models.CASCADE, related_name="+", db_index=False)
    # The operation or the owner's action that made it.
    action = models.CharField(max_length=40)
    # Shared by the changes of one commit.
    batch = models.UUIDField(default=uuid.uuid4)
    suggestion = models.ForeignKey(Suggestion, models.CASCADE, null=True, related_name="changes")
    kind = models.CharField(max_length=10)
    # See `Kind.identity_field`.
    identity = models.CharField(max_length=170)
    # The item's id and source after this change, and its former id if this change moved it.
    item = models.CharField(max_length=170)
    source = models.CharField(max_length=80)
    moved_from = models.CharField(max_length=170, blank=True)
    # Null while the item does not exist. A page's text is not in them: see `storage`, and read it with `edits_of`.
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)
    delta = models.JSONField(null=True)
    snapshot = models.TextField(null=True)  # noqa: DJ001 - an empty page has an empty snapshot
    # Grows with each delta since the last snapshot.
    replay_cost = models.PositiveIntegerField(default=0)
    # For a suggested change, `Kind.summarize`.
    summary = models.JSONField(null=True)
    # Of `after`. For a page, the hash of its text.
    version = models.CharField(max_length=64, blank=True)
    # The bytes charged to the account for it.
    size = models.PositiveIntegerField(default=0)
    at = models.DateTimeField(default=timezone.now)
    # The batch of the undo that took it back.
    undone_by = models.UUIDField(null=True)

    objects = ChangeQuerySet.as_manager()

    class Meta:
        constraints = [RowPolicy()]
        indexes = [
            models.Index(fields=["owner", "identity", "id"], name="change_by_identity"),
            models.Index(fields=["owner", "item", "id"], name="change_by_item"),
            models.Index(fields=["owner", "moved_from"], condition=~models.Q(moved_from=""), name="change_by_old_name"),
            models.Index(fields=["owner", "actor", "at"], name="change_by_actor"),
            models.Index(fields=["owner", "id"], name="change_by_owner"),
        ]

    @property
    def hunks(self) -> list[Hunk]:
        return [Hunk(*hunk) for hunk in self.delta or ()]
