from datetime import timedelta
from functools import cached_property

from django.db import models
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts.addresses import absolute
from accounts.models import Actor, User
from accounts.tenancy import OwnedModel, RowPolicy
from contexts.access import Access
from contexts.choices.state import Asking, ChoiceState
from contexts.choices.wording import normalised
from contexts.items import Item, Placed
from contexts.kinds import no_such_item
from contexts.search.analysis import key_of

QUESTION_LIFETIME = timedelta(days=30)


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


class Question(Placed):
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


def choices_in_sight(access: Access) -> QuerySet[Choice]:
    """Latest first."""
    return access.visible(Choice.objects.order_by("-answered_at", "-pk"))


def get_choice(access: Access, id: str) -> Choice:
    choice = choices_in_sight(access).filter(public_id=id).first()
    if choice is None:
        raise no_such_item(id)
    return choice


def questions_of(access: Access) -> QuerySet[Question]:
    """Newest first. An agent reaches only those that it asked."""
    questions = access.visible(Question.objects.filter(asked_at__gt=timezone.now() - QUESTION_LIFETIME))
    return (questions if access.is_owner else questions.filter(asked_by=access.author)).order_by("-pk")
