"""The one write path. Every change to every kind of item passes through `commit`."""

import hashlib
import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts.errors import PayloadTooLarge
from accounts.models import User
from accounts.quotas import charge, lock_account, require_room
from contexts.changes.models import REDO, UNDO, Change, Suggestion
from contexts.changes.signals import changes_applied, comparing_suggestions, content_changed
from contexts.changes.storage import store_states
from contexts.core.access import Access, Level
from contexts.core.items import random_id
from contexts.core.kind import Edit, State
from contexts.core.results import Status
from contexts.core.sql_cache import compiled
from contexts.core.sql_cache.save import insert

# The same note or timeline entry from one author within this time is a retry.
RETRY_WINDOW = timedelta(minutes=10)
FORGET = "forget"


@dataclass(frozen=True)
class Outcome:
    status: Status
    # The changes that were appended or, for a suggestion made before, those of that time.
    changes: Sequence[Change] = ()
    approval_url: str | None = None
    warnings: list[str] = field(default_factory=list)

    def as_fields(self, *warnings: str) -> dict[str, Any]:
        """The fields of a `Written` result."""
        return {
            "status": self.status,
            "approval_url": self.approval_url,
            "warnings": [*self.warnings, *warnings],
        }


def commit(
    access: Access, edits: Sequence[Edit], *, action: str, within_quota: bool = True, batch: uuid.UUID | None = None
) -> Outcome:
    """Apply the edits together, or hold them all for the owner if any needs approval.

    Take `lock_account` before reading the states that the edits start from. Removing something is never refused
    for quota, and an undo passes `within_quota=False`.
    """
    for source in dict.fromkeys(edit.source for edit in edits):
        access.require(Level.SUGGEST, source)
    edits = [_with_identity(edit) for edit in edits if edit.before != edit.after or edit.moved_from]
    if not edits:
        return Outcome("unchanged")
    must_wait = any(access.needs_approval(edit.source, widest=edit.widest_tier) for edit in edits)
    # A savepoint, so that a caller who catches the refusal keeps none of the write.
    with transaction.atomic():
        outcome = _suggest(access, edits, action) if must_wait else _apply(access, edits, action, batch)
        if within_quota and action != FORGET and any(_takes_room(access, edit) for edit in edits):
            require_room(access.owner)
    return outcome


def vouch_for_item(access: Access, unchanged: Edit) -> None:
    """Note in its history that the owner wants the item too, so that undoing whoever added it leaves it."""
    if access.author != access.owner.actor:
        return
    lock_account(access.owner)
    last = Change.objects.applied().filter(owner=access.owner, identity=unchanged.identity).order_by("pk").last()
    if last and (last.actor_id != access.author.pk or last.action in (UNDO, REDO)):
        _append(access, _new_changes(access, [unchanged], "vouch"))
        content_changed.send(Change, owner_id=access.owner.pk, items=[unchanged.item])


def _with_identity(edit: Edit) -> Edit:
    return edit if edit.identity else replace(edit, identity=edit.kind.new_identity(edit.item))


def _takes_room(access: Access, edit: Edit) -> bool:
    # When the owner shortens an item it gains a version too, but that must work in a full account.
    return edit.after is not None and not (access.is_owner and _length(edit.after) < _length(edit.before))


def _length(state: State | None) -> int:
    return sum(len(str(value)) for value in (state or {}).values())


def _apply(access: Access, edits: Sequence[Edit], action: str, batch: uuid.UUID | None) -> Outcome:
    changes = _new_changes(access, edits, action, batch=batch)
    for edit, change in zip(edits, changes, strict=True):
        change.at = edit.kind.store(access.owner, edit, author=edit.credit or access.author).updated_at
    _append(access, changes)
    changes_applied.send(Change, owner=access.owner, changes=changes, edits=edits)
    items = [item for edit in edits for item in (edit.item, edit.moved_from) if item]
    content_changed.send(Change, owner_id=access.owner.pk, items=items)
    return Outcome("saved", changes)


def _suggest(access: Access, edits: Sequence[Edit], action: str) -> Outcome:
    fingerprint = _hash([edit.kind.fingerprint(edit) for edit in edits])
    meaning = _hash([edit.kind.meaning(access.owner, edit) for edit in edits])
    own = Suggestion.objects.filter(owner=access.owner, actor=access.author)
    waiting = own.filter(status=Suggestion.Status.PENDING)
    for earlier in waiting.filter(fingerprint=fingerprint).order_by("pk"):
        changes = list(earlier.changes.order_by("pk"))
        if _is_retry(access.owner, changes, edits):
            return Outcome("pending", changes, earlier.approval_url)
    if own.filter(Q(fingerprint=fingerprint) | Q(meaning=meaning), status=Suggestion.Status.REJECTED).exists():
        return Outcome("duplicate", warnings=["The owner has rejected this suggestion. Do not make it again."])
    if waiting.count() >= settings.ONESELF_OPEN_SUGGESTIONS:
        raise PayloadTooLarge(
            _("This grant already has %(limit)s suggestions waiting. Ask the owner to go through their inbox.")
            % {"limit": settings.ONESELF_OPEN_SUGGESTIONS}
        )
    suggestion = Suggestion.objects.create(
        owner=access.owner,
        public_id=random_id("sug"),
        actor=access.author,
        action=action,
        fingerprint=fingerprint,
        meaning=meaning,
    )
    changes = _new_changes(access, edits, action, suggestion=suggestion)
    _append(access, changes)
    return Outcome("pending", changes, suggestion.approval_url)


def _is_retry(owner: User, changes: Sequence[Change], edits: Sequence[Edit]) -> bool:
    return not any(
        differs
        for change, edit in zip(changes, edits, strict=False)
        for _receiver, differs in comparing_suggestions.send(Change, owner=owner, change=change, edit=edit)
    )


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _new_changes(
    access: Access,
    edits: Sequence[Edit],
    action: str,
    *,
    batch: uuid.UUID | None = None,
    suggestion: Suggestion | None = None,
) -> list[Change]:
    batch, changes = batch or uuid.uuid4(), []
    for edit in edits:
        change = Change(
            owner=access.owner,
            actor=access.author,
            action=action,
            batch=batch,
            suggestion=suggestion,
            kind=edit.kind.name,
            identity=edit.identity,
            item=edit.item,
            source=edit.source,
            moved_from=edit.moved_from,
            version="" if edit.after is None else edit.kind.version(edit.after),
            summary=edit.kind.summarize(edit) if suggestion else None,
        )
        cost = _replay_cost(access.owner, edit, is_suggested=suggestion is not None)
        store_states(change, before=edit.before, after=edit.after, field=edit.kind.delta_field, replay_cost=cost)
        changes.append(change)
    return changes


def _replay_cost(owner: User, edit: Edit, *, is_suggested: bool) -> int | None:
    """That of the item's last change, if the edit starts from its text. A suggester may see only a part of it."""
    if not edit.kind.delta_field or edit.before is None or not (last := _last_change.first(owner, edit.identity)):
        return None
    cost, version = last
    return None if is_suggested and version != edit.kind.version(edit.before) else cost


@compiled
def _last_change(owner: User, identity: str) -> QuerySet[Change, tuple[int, str]]:
    changes = Change.objects.applied().filter(owner=owner, identity=identity)
    return changes.order_by("-pk").values_list("replay_cost", "version")


def _append(access: Access, changes: list[Change]) -> None:
    insert(changes)
    charge(access.owner.pk, size=sum(change.size for change in changes))
