"""Undoing changes, and taking an undo back."""

import uuid
from dataclasses import replace
from datetime import datetime

from django.utils.translation import gettext as _

from accounts.errors import NotFound
from accounts.models import Actor
from accounts.quotas import lock_account
from contexts.changes.models import REDO, UNDO, Change, ChangeQuerySet
from contexts.changes.services.commit import commit
from contexts.core.access import Access
from contexts.features.undo.plan import plan_undo
from contexts.features.undo.results import Left, Undone
from contexts.features.undo.selectors import changes_by, changes_in_force, identities_of
from contexts.kinds.pages.authorship import withdraw_vouches

ITEMS_AT_ONCE = 100


def undo_actor(access: Access, *, actor: Actor, since: datetime | None = None) -> Undone:
    """Revert all that one grant or import has changed, or all since a time."""
    voucher = actor if since is None else None
    undone = undo(access, changes=changes_by(access, actor=actor, since=since), voucher=voucher)
    if voucher:
        withdraw_vouches(access.owner, voucher)
    return undone


def redo(access: Access, *, batch: uuid.UUID) -> Undone:
    """Undo an undo. What it had taken back is in force again, and can be undone afresh."""
    lock_account(access.owner)
    changes = changes_in_force(access).filter(batch=batch, action=UNDO)
    if not changes.exists():
        raise NotFound(_("There is no such undo, or it has been taken back already."))
    taken_back = Change.objects.filter(owner=access.owner, undone_by=batch)
    # One undo takes back one actor's changes.
    author = Actor.objects.filter(pk__in=taken_back.values("actor")[:1]).first()
    redone = undo(access, changes=changes, action=REDO, credit=author)
    taken_back.exclude(identity__in=changes.values("identity")).update(undone_by=None)
    return redone


def undo(
    access: Access,
    *,
    changes: ChangeQuerySet,
    action: str = UNDO,
    credit: Actor | None = None,
    voucher: Actor | None = None,
) -> Undone:
    lock_account(access.owner)
    batch, changed = uuid.uuid4(), set()
    left: list[Left] = []
    identities = list(identities_of(changes))
    for start in range(0, len(identities) or 1, ITEMS_AT_ONCE):
        some = identities[start : start + ITEMS_AT_ONCE]
        plans = plan_undo(access, changes=changes, identities=some, voucher=voucher)
        # Deletions first, since they free names.
        edits = sorted((replace(plan.edit, credit=credit) for plan in plans), key=lambda edit: edit.after is not None)
        edits = [edit for edit in edits if edit.before != edit.after or edit.moved_from]
        commit(access, edits, action=action, within_quota=False, batch=batch)
        changed |= {edit.identity for edit in edits}
        left += [one for plan in plans for one in plan.left]
        unfinished = {one.change for one in left if not one.is_final}
        changes.filter(identity__in=some).exclude(pk__in=unfinished).update(undone_by=batch)
    return Undone(batch, len(changed), list(dict.fromkeys(left)))
