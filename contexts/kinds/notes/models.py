from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts.models import Actor
from accounts.tenancy import RowPolicy
from contexts.core.access import Tier
from contexts.core.items import Item
from contexts.kinds.notes.state import ENDING_NAMES, TYPE_NAMES, NoteState


class Note(Item):
    content = models.TextField()
    type = models.CharField(max_length=10, choices=TYPE_NAMES)
    said_at = models.DateTimeField()
    tags = ArrayField(models.TextField())
    keywords = ArrayField(models.TextField())
    mood = models.TextField(blank=True)
    energy_level = models.PositiveSmallIntegerField(null=True)
    conversation = models.TextField(blank=True)
    removed_at = models.DateTimeField(null=True)
    outcome = models.CharField(max_length=10, choices=ENDING_NAMES, blank=True)
    reason = models.TextField(blank=True)
    # By these two a retry is known.
    captured_by = models.ForeignKey(Actor, models.SET_NULL, null=True, related_name="+")
    content_key = models.BigIntegerField()

    class Meta:
        constraints = [RowPolicy(), models.UniqueConstraint(fields=["owner", "public_id"], name="note_unique")]
        indexes = [models.Index(fields=["owner", "content_key"], name="note_by_content")]

    @property
    def can_be_finished(self) -> bool:
        return self.type in ("todo", "flag")

    @property
    def is_shared(self) -> bool:
        return self.tier < Tier.PRIVATE

    @property
    def state(self) -> NoteState:
        removal = self.removed_at and {"at": self.removed_at, "outcome": self.outcome, "reason": self.reason}
        plain = {name: getattr(self, name) for name in PLAIN_FIELDS}
        return NoteState.model_validate({**plain, "tier": Tier(self.tier).slug, "removal": removal})


# Those that a row holds just as its state does.
PLAIN_FIELDS = ("content", "type", "said_at", "tags", "keywords", "mood", "energy_level", "conversation")
