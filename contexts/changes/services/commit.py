"""The one write path. Every change to every kind of item passes through `commit`."""

import hashlib
import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.errors import PayloadTooLarge
from accounts.quotas import charge, require_room
from contexts.changes.models import Change, Suggestion
from contexts.changes.signals import content_changed
from contexts.core.access import Access, Level
from contexts.core.items import random_id
from contexts.core.kind import Edit, State
from contexts.core.results import Status
from contexts.core.sql_cache.save import insert

# The same note or timeline entry from one author within this time is a retry.
RETRY_WINDOW = timedelta(minutes=10)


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


def commit(access: Access, edits: Sequence[Edit], *, action: str, within_quota: bool = True) -> Outcome:
    """Apply the edits together, or hold them all for the owner if any needs approval.

    Take `lock_account` before reading the states that the edits start from. A deletion is never
    refused for quota, and an undo passes `within_quota=False`.
    """
    for source in dict.fromkeys(edit.source for edit in edits):
        access.require(Level.SUGGEST, source)
    edits = [edit for edit in edits if edit.before != edit.after]
    if not edits:
        return Outcome("unchanged")
    must_wait = any(access.needs_approval(edit.source, widest=edit.widest_tier) for edit in edits)
    # A savepoint, so that a caller who catches the refusal keeps none of the write.
    with transaction.atomic():
        outcome = _suggest(access, edits, action) if must_wait else _apply(access, edits, action)
        if within_quota and any(_takes_room(access, edit) for edit in edits):
            require_room(access.owner)
    return outcome


def size_of(state: State | None) -> int:
    return 0 if state is None else len(json.dumps(state, ensure_ascii=False).encode())


def _takes_room(access: Access, edit: Edit) -> bool:
    # The owner's own cut, such as forgetting a fact, adds a version too, but is a kind of deletion.
    return edit.after is not None and not (access.is_owner and size_of(edit.after) < size_of(edit.before))


def _apply(access: Access, edits: Sequence[Edit], action: str) -> Outcome:
    for edit in edits:
        edit.kind.store(access.owner, edit, author=edit.credit or access.author)
    changes = _append(access, edits, action)
    content_changed.send(Change, owner_id=access.owner.pk, items=[edit.item for edit in edits])
    return Outcome("saved", changes)


def _suggest(access: Access, edits: Sequence[Edit], action: str) -> Outcome:
    fingerprint = hashlib.sha256(json.dumps([edit.kind.gist(edit) for edit in edits]).encode()).hexdigest()
    own = Suggestion.objects.filter(owner=access.owner, actor=access.author)
    if earlier := own.filter(fingerprint=fingerprint).exclude(status=Suggestion.Status.ACCEPTED).first():
        if earlier.status == Suggestion.Status.REJECTED:
            return Outcome("duplicate", warnings=["The owner has rejected this suggestion. Do not make it again."])
        return Outcome("pending", list(earlier.changes.order_by("pk")), earlier.approval_url)
    if own.filter(status=Suggestion.Status.PENDING).count() >= settings.ONESELF_OPEN_SUGGESTIONS:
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
    )
    return Outcome("pending", _append(access, edits, action, suggestion), suggestion.approval_url)


def _append(access: Access, edits: Sequence[Edit], action: str, suggestion: Suggestion | None = None) -> list[Change]:
    batch = uuid.uuid4()
    changes = [
        Change(
            owner=access.owner,
            actor=access.author,
            action=action,
            batch=batch,
            suggestion=suggestion,
            kind=edit.kind.name,
            item=edit.item,
            source=edit.source,
            before=edit.before,
            after=edit.after,
            version="" if edit.after is None else edit.kind.version(edit.after),
            size=size_of(edit.after),
        )
        for edit in edits
    ]
    insert(changes)
    charge(access.owner.pk, size=sum(change.size for change in changes))
    return changes
