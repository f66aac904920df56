"""Tells a suggestion with another date from a retry. A fingerprint has no dates, because they default to the day."""

from collections.abc import Mapping
from typing import Any

from django.utils import timezone

from accounts.models import User
from contexts.changes.models import Change
from contexts.core.kind import Edit
from contexts.kinds.pages.text import today


def has_other_dates(*, owner: User, change: Change, edit: Edit, **_signal: Any) -> bool:
    """Receives `comparing_suggestions`."""
    if not change.summary or not (summary := edit.kind.summarize(edit)):
        return False
    defaults = str(timezone.localdate(change.at, owner.zone)), today(owner)
    return any(
        old != new and (old or defaults[0], new or defaults[1]) != defaults
        for old, new in zip(_dates(change.summary), _dates(summary), strict=False)
    )


def _dates(summary: Mapping[str, Any]) -> list[str | None]:
    facts = sorted(summary["added"], key=lambda fact: fact["statement"])
    return [fact[field] for fact in facts for field in ("since", "ended")]
