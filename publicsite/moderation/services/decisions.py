"""What a moderator can decide about an account. Each decision, its effect and its log line commit together."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Conflict, Forbidden
from accounts.models import User
from accounts.quotas import lock_account
from accounts.tenancy import owner_scope
from contexts.kinds.pages.visibility import find_page
from publicsite.moderation.copies import copy_page
from publicsite.moderation.hidden_pages import fingerprint_of, own_file_hashes, screen_again
from publicsite.moderation.log import record
from publicsite.moderation.models import IN_FORCE, AuditEntry, Copy, Decision, Remark, Report, Subject
from publicsite.moderation.roles import may_suspend, require_authority
from publicsite.selectors.profiles import visitor_access
from publicsite.sites.live import set_site_hidden

_ACTIONS = {
    Decision.Kind.DISMISSAL: AuditEntry.Action.DISMISS,
    Decision.Kind.PAGE: AuditEntry.Action.HIDE_PAGE,
    Decision.Kind.SITE: AuditEntry.Action.HIDE_SITE,
    Decision.Kind.SUSPENSION: AuditEntry.Action.SUSPEND,
}


def open_reports(owner: User) -> QuerySet[Report]:
    return Report.objects.filter(owner=owner, decision=None)


def reports_like(report: Report) -> QuerySet[Report]:
    """The other open reports of the same thing."""
    return open_reports(report.owner).filter(subject=report.subject, item=report.item).exclude(pk=report.pk)


def dismiss(moderator: User, report: Report, *, reason: str, with_alike: bool = False) -> Decision:
    with _acting_on(report.owner, moderator):
        if not open_reports(report.owner).filter(pk=report.pk).exists():
            raise Conflict(_("Another moderator has already closed this report."))
        # Marked as read, or anyone could put a banner on every page of an owner's by reporting them.
        decision = _decide(moderator, report.owner, Decision.Kind.DISMISSAL, reason, item=report.item, is_news=False)
        _close(decision, report, reports_like(report) if with_alike else Report.objects.none())
    return decision


def hide_page(moderator: User, owner: User, *, item: str, reason: str, report: Report | None = None) -> Decision:
    """With a report, the page as it was reported, whatever has become of it. Without, one that is public now."""
    with _acting_on(owner, moderator):
        copy = _copy_of_page(owner, item, report)
        marks = {"fingerprint": fingerprint_of(copy), "file_hashes": own_file_hashes(copy)}
        decision = _decide(moderator, owner, Decision.Kind.PAGE, reason, item=item, copy=copy, **marks)
        screen_again(owner, item=item)
        _close(decision, report, open_reports(owner).filter(subject=Subject.PAGE, item=item))
    return decision


def hide_site(moderator: User, owner: User, *, reason: str, report: Report | None = None) -> Decision:
    with _acting_on(owner, moderator):
        decision = _decide(moderator, owner, Decision.Kind.SITE, reason)
        set_site_hidden(owner, hidden=True)
        _close(decision, report, open_reports(owner).filter(subject=Subject.SITE))
    return decision


def suspend(moderator: User, owner: User, *, reason: str) -> Decision:
    with _acting_on(owner, moderator):
        if not may_suspend(moderator, owner):
            raise Forbidden(_("You cannot suspend your own account."))
        decision = _decide(moderator, owner, Decision.Kind.SUSPENSION, reason)
        _set_suspended(owner, suspended=True)
        _close(decision, None, open_reports(owner))
    return decision


def reinstate(moderator: User, decision: Decision, *, reason: str) -> None:
    owner = decision.owner
    with _acting_on(owner, moderator):
        decision.refresh_from_db()
        if not decision.is_in_force:
            raise Conflict(_("This decision is no longer in force."))
        decision.lifted_at, decision.fingerprint, decision.file_hashes = timezone.now(), [], []
        _reply(moderator, decision, AuditEntry.Action.REINSTATE, reason)
        if decision.kind == Decision.Kind.PAGE:
            screen_again(owner, item=decision.item)
        elif decision.kind == Decision.Kind.SITE:
            set_site_hidden(owner, hidden=False)
        else:
            _set_suspended(owner, suspended=False)


def uphold(moderator: User, decision: Decision, *, reason: str) -> None:
    with _acting_on(decision.owner, moderator):
        decision.refresh_from_db()
        if decision.lifted_at:
            raise Conflict(_("This decision is no longer in force."))
        _reply(moderator, decision, AuditEntry.Action.UPHOLD, reason)


def account_for_suspension(owner: User) -> None:
    """Creates the missing `Decision` of an account that was rebuilt as suspended, so that it can be lifted."""
    if not owner.is_suspended:
        return
    with owner_scope(owner.pk):
        lock_account(owner)
        owner.refresh_from_db(fields=["suspended_at"])
        if owner.is_suspended:
            Decision.objects.get_or_create(
                owner=owner, kind=Decision.Kind.SUSPENSION, lifted_at=None, defaults={"at": owner.suspended_at}
            )


@contextmanager
def _acting_on(owner: User, moderator: User) -> Iterator[None]:
    require_authority(moderator, owner)
    with owner_scope(owner.pk):
        lock_account(owner)
        yield


def _decide(
    moderator: User, owner: User, kind: Decision.Kind, reason: str, *, item: str = "", **fields: Any
) -> Decision:
    if Decision.objects.filter(IN_FORCE, owner=owner, kind=kind, item=item).exists():
        raise Conflict(_("That decision is already in force."))
    decision = Decision.objects.create(owner=owner, kind=kind, item=item, reason=reason, **fields)
    record(moderator, _ACTIONS[kind], target=owner.handle, detail=reason, decision=decision)
    return decision


def _close(decision: Decision, report: Report | None, others: QuerySet[Report]) -> None:
    others.update(decision=decision)
    if report:
        open_reports(decision.owner).filter(pk=report.pk).update(decision=decision)


def _reply(moderator: User, decision: Decision, action: AuditEntry.Action, text: str) -> None:
    decision.is_news, decision.waiting_since = True, None
    decision.save()
    Remark.objects.create(decision=decision, by_owner=False, text=text)
    record(moderator, action, target=decision.owner.handle, detail=text, decision=decision)


def _copy_of_page(owner: User, item: str, report: Report | None) -> Copy:
    if report:
        if (copy := report.copies.filter(item=item).first()) and copy.is_page:
            return copy
    elif (visitor := visitor_access(owner)) and (page := find_page(visitor, item)):
        return copy_page(owner, page)
    raise Conflict(_("That page is no longer there to hide."))


def _set_suspended(owner: User, *, suspended: bool) -> None:
    owner.suspended_at = timezone.now() if suspended else None
    # Saved, not updated, so that the vault's copy of the account follows.
    owner.save(update_fields=["suspended_at"])
