"""What the home page gathers from the other apps."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from contexts.core.access import Access
from contexts.kinds.pages.visibility import visible_pages
from grants.models import Receipt
from grants.receipts.selectors import find_receipts, readers_of
from grants.selectors import agents_of

LATELY = timedelta(days=7)


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    url: str
    is_done: bool


def first_steps(access: Access) -> list[Step]:
    """The way from a new account to one that an agent knows. Empty once it has been walked."""
    agents = agents_of(access)
    steps = [
        Step(
            _("Say who you are"),
            _("Answer a few questions, or import what you have written elsewhere."),
            reverse("onboarding"),
            visible_pages(access).exists(),
        ),
        Step(
            _("Connect an agent"),
            _("You choose what it may read, and whether it may write."),
            reverse("grants:connect"),
            agents.exists(),
        ),
        Step(
            _("Ask it “Who am I?”"),
            _("It answers from your context, and its first receipt appears here."),
            reverse("receipts:list"),
            agents.filter(last_used_at__isnull=False).exists(),
        ),
    ]
    return [] if all(step.is_done for step in steps) else steps


def recent_readers(access: Access) -> QuerySet[Receipt, Any]:
    return readers_of(find_receipts(access).filter(at__gt=timezone.now() - LATELY))
