"""Items as they are now, read many at a time for the owner's merges."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from django.utils.translation import gettext as _

from contexts.changes.models import Change
from contexts.core.access import Access
from contexts.core.kind import MergeConflict, State, kind_named


class CurrentStates:
    """The present of the items that some changes are about: one query for each kind, and one for sources."""

    def __init__(self, access: Access, changes: Iterable[Change]) -> None:
        access.require_owner()
        items = defaultdict(set)
        for change in changes:
            items[change.kind].add(change.item)
        self._sources = set(access.ceilings())
        self._states: dict[str, State] = {}
        self._updates: dict[str, datetime] = {}
        for name, ids in items.items():
            kind = kind_named(name)
            for row in kind.model.objects.filter(owner=access.owner, public_id__in=ids):
                self._states[row.public_id] = kind.state_of(row)
                self._updates[row.public_id] = row.updated_at

    def state(self, change: Change) -> State | None:
        return self._states.get(change.item)

    def was_written_after(self, change: Change) -> bool:
        return self._updates.get(change.item, change.at) > change.at

    def require_source(self, change: Change) -> None:
        if change.source not in self._sources:
            raise MergeConflict(_("The source “%(source)s” is deleted. Restore it first.") % {"source": change.source})
