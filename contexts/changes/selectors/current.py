"""Items as they are now, read many at a time for the owner's merges."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from contexts.core.access import Access
from contexts.core.items import Item
from contexts.core.kind import Edit, Kind, MergeConflict, kind_named


class CurrentStates:
    """One query for each kind, and one for sources."""

    def __init__(self, access: Access, kinds: Mapping[str, str], *, names: Mapping[str, str] | None = None) -> None:
        """`kinds` gives the kind of each identity. `names` gives an id to look under if it has no live row."""
        access.require_owner()
        names = names or {}
        by_kind = defaultdict(list)
        for identity, name in kinds.items():
            by_kind[name].append(identity)
        self._sources = set(access.ceilings())
        self._rows: dict[str, tuple[Kind[Any], Item]] = {}
        for name, identities in by_kind.items():
            kind = kind_named(name)
            named = Q(public_id__in=[names[one] for one in identities if one in names], deleted_at=None)
            wanted = Q(**{f"{kind.identity_field}__in": identities}) | named
            rows = list(kind.model.with_deleted.filter(wanted, owner=access.owner))
            by_identity = {getattr(row, kind.identity_field): row for row in rows}
            by_name = {row.public_id: row for row in rows if row.deleted_at is None}
            for identity in identities:
                own = by_identity.get(identity)
                found = own if own and not own.deleted_at else by_name.get(names.get(identity, ""), own)
                if found:
                    self._rows[identity] = kind, found

    def has(self, identity: str) -> bool:
        return identity in self._rows

    def edit(self, identity: str) -> Edit:
        """The item as it is, as an edit that changes nothing."""
        kind, row = self._rows[identity]
        return kind.unchanged(row)

    def was_written_after(self, identity: str, moment: datetime) -> bool:
        return self.has(identity) and self._rows[identity][1].updated_at > moment

    def require_source(self, source: str) -> None:
        if source not in self._sources:
            raise MergeConflict(_("The source “%(source)s” is deleted. Restore it first.") % {"source": source})
