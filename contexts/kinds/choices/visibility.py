"""Which choices and questions a caller can see."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from contexts.core.access import Access
from contexts.core.kind import no_such_item
from contexts.kinds.choices.models import Choice, Question

QUESTION_LIFETIME = timedelta(days=30)


def visible_choices(access: Access) -> QuerySet[Choice]:
    """Latest first."""
    return access.visible(Choice.objects.order_by("-answered_at", "-pk"))


def get_choice(access: Access, id: str) -> Choice:
    choice = visible_choices(access).filter(public_id=id).first()
    if choice is None:
        raise no_such_item(id)
    return choice


def questions_of(access: Access) -> QuerySet[Question]:
    """Newest first. An agent reaches only those that it asked."""
    questions = access.visible(Question.objects.filter(asked_at__gt=timezone.now() - QUESTION_LIFETIME))
    return (questions if access.is_owner else questions.filter(asked_by=access.author)).order_by("-pk")


def open_questions(access: Access) -> QuerySet[Question]:
    return questions_of(access).filter(status=Question.Status.OPEN)
