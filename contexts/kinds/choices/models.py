from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.addresses import absolute
from accounts.models import Actor, User
from accounts.tenancy import OwnedModel, RowPolicy
from contexts.core.items import Item, SourcedModel
from contexts.kinds.choices.deduplication import normalised
from contexts.kinds.choices.state import Asking, ChoiceState
from contexts.search.analysis import key_of


def wording_key(text: str) -> int:
    """Equal for texts that are equal once normalised."""
    return key_of(normalised(text) or text)


class Choice(Item):
    stored = models.JSONField()
    # The rest is projected from that state.
    scope_key = models.BigIntegerField()
    question_key = models.BigIntegerField()
    key = models.TextField(blank=True)
    answered_at = models.DateTimeField()
    repeats = models.TextField(blank=True)

    class Meta:
        constraints = [RowPolicy(), models.UniqueConstraint(fields=["owner", "public_id"], name="choice_unique")]

    @cached_property
    def state(self) -> ChoiceState:
        return ChoiceState.read(self.stored)


class Question(SourcedModel):
    """A question that an agent has put. Once it is closed its words are dropped, and live on only in the choice."""

    class Status(models.TextChoices):
        OPEN = "open"
        ANSWERED = "answered"
        RETHINK = "rethink"
        DECLINED = "declined"

    public_id = models.CharField(max_length=40)
    asked_by = models.ForeignKey(Actor, models.CASCADE, related_name="+")
    asked_at = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    # Set when the person closes it on the web: until then, the agent learns how by asking again, once.
    collect_by = models.DateTimeField(null=True)
    # What the person typed when they gave no answer. It is kept only until the agent collects it.
    remark = models.TextField(blank=True, default="")
    stored = models.JSONField(null=True)
    question_key = models.BigIntegerField()
    # Of the question, its scope, its key and its labels together.
    fingerprint = models.BigIntegerField()
    # Kept for the index, so that the answer is found by meaning from the moment it is given.
    vector = models.BinaryField(null=True)
    vector_model = models.TextField(blank=True)
    # Ids of choices: the one to show first, the one that the same answer would repeat,
    # and the one that holds the answer, or will.
    closest = models.TextField(blank=True)
    resembles = models.TextField(blank=True)
    choice = models.TextField(blank=True)

    class Meta:
        constraints = [RowPolicy(), models.UniqueConstraint(fields=["owner", "public_id"], name="question_unique")]

    @cached_property
    def asking(self) -> Asking:
        return Asking.read(self.stored or {})

    @property
    def answer_url(self) -> str:
        return absolute(reverse("choices:answer", args=[self.public_id]))


class Thresholds(OwnedModel):
    """The owner's settings. There is no row until they change one."""

    answer_from = models.FloatField(default=0.90)
    related_from = models.FloatField(default=0.40)
    most_related = models.PositiveSmallIntegerField(default=3)

    class Meta:
        constraints = [RowPolicy(), models.UniqueConstraint(fields=["owner"], name="thresholds_unique")]


def thresholds_of(owner: User) -> Thresholds:
    return Thresholds.objects.filter(owner=owner).first() or Thresholds(owner=owner)
