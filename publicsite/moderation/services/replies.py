"""An owner reads the moderators' decisions about their account, and answers them."""

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Conflict, NotFound
from accounts.quotas import lock_account
from contexts.core.access import Access
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.visibility import find_page
from publicsite.moderation.copies import copy_page
from publicsite.moderation.models import Decision, Remark

MOST_ANSWERS_WAITING = 3


def decisions_about(access: Access) -> QuerySet[Decision]:
    access.require_owner()
    return Decision.objects.filter(owner=access.owner)


def require_decision(access: Access, number: int) -> Decision:
    decision = decisions_about(access).filter(pk=number).first()
    if decision is None:
        raise NotFound(_("There is no such notice."))
    return decision


def hidden_page(access: Access, decision: Decision) -> Page | None:
    is_hide = decision.kind == Decision.Kind.PAGE and decision.is_in_force
    return find_page(access, decision.item) if is_hide else None


def answer(access: Access, *, number: int, text: str, with_page: bool = False) -> None:
    lock_account(access.owner)
    decision = require_decision(access, number)
    if decision.lifted_at:
        raise Conflict(_("This decision is no longer in force."))
    now = timezone.now()
    decision.waiting_since = decision.waiting_since or now
    if decision.remarks.filter(at__gte=decision.waiting_since).count() >= MOST_ANSWERS_WAITING:
        raise Conflict(_("Your answers are waiting for a moderator. You can write again after they reply."))
    page = hidden_page(access, decision) if with_page else None
    copy = copy_page(access.owner, page) if page else None
    Remark.objects.create(decision=decision, by_owner=True, text=text, copy=copy, at=now)
    decision.save(update_fields=["waiting_since"])
