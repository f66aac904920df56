"""Which facts the owner should review."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import NotFound
from contexts.core.access import SENSITIVE_SOURCES, Access
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.visibility import visible_facts

SOON = timedelta(days=30)
CERTAIN = 1.0


def due_facts(access: Access) -> QuerySet[Fact]:
    """Those that have expired or soon will, earliest first."""
    return visible_facts(access).filter(expires_at__lte=timezone.now() + SOON).order_by("expires_at", "pk")


def filed_facts(access: Access) -> QuerySet[Fact]:
    """Those that agents put in `health` or `finances`, and that the owner has not reviewed. Newest first."""
    return visible_facts(access).filter(filed=True, source__in=SENSITIVE_SOURCES).order_by("-stated_at", "-pk")


def is_due(fact: Fact) -> bool:
    return fact.expires_at is not None and fact.expires_at <= timezone.now() + SOON


def require_fact(access: Access, id: str) -> Fact:
    fact = visible_facts(access, include_past=True).filter(public_id=id).first()
    if fact is None:
        raise NotFound(_("That fact has been forgotten or moved."))
    return fact
