"""Items and edits as the owner's pages name and show them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from contexts.changes.diff import DiffLine, diff_of
from contexts.core.access import Access, Tier
from contexts.core.kind import Edit, Kind, State, kinds
from contexts.core.states import shortened


@dataclass(frozen=True)
class Named:
    label: str
    path: str = ""  # empty if the item is gone
    id: str = ""


@dataclass(frozen=True)
class ShownEdit:
    """For `changes/edit.html`."""

    edit: Edit
    lines: list[DiffLine]

    @property
    def label(self) -> str:
        if self.edit.kind.has_readable_id:
            return self.edit.item
        return _("%(kind)s in %(source)s") % {"kind": self.edit.kind.label, "source": self.edit.source}

    @property
    def old_tier(self) -> Tier | None:
        return self._tier(self.edit.before)

    @property
    def new_tier(self) -> Tier | None:
        return self._tier(self.edit.after)

    def _tier(self, state: State | None) -> Tier | None:
        return None if state is None else self.edit.kind.tier(state)


def show(edit: Edit, *, context: int = 2, most: int | None = None) -> ShownEdit:
    return ShownEdit(edit, diff_of(edit, context=context, most=most))


def name_items(access: Access, ids: Collection[str]) -> dict[str, Named]:
    """A page is called by its id. Other ids are random, so those items are called by their first words."""
    names = {item: Named(item, id=item) for item in ids}
    for kind in kinds():
        names |= _names(access, kind, "public_id", list(filter(kind.recognises, ids)))
    return names


def name_identities(access: Access, ids: Mapping[str, str]) -> dict[str, Named]:
    """What the items are called now. `ids` gives, for each identity, an id that its item once had."""
    names = {identity: Named(item, id=item) for identity, item in ids.items()}
    for kind in kinds():
        identities = [identity for identity, item in ids.items() if kind.recognises(item)]
        names |= _names(access, kind, kind.identity_field, identities)
    return names


def _names(access: Access, kind: Kind[Any], column: str, values: list[str]) -> dict[str, Named]:
    access.require_owner()
    rows = access.visible(kind.model.objects.filter(**{f"{column}__in": values}))
    if kind.has_readable_id:
        found = [(key, item, item) for key, item in rows.values_list(column, "public_id")]
    else:
        found = [(getattr(row, column), row.public_id, first_line(kind, kind.state_of(row))) for row in rows]
    return {key: Named(shortened(label, 80), kind.path(item), item) for key, item, label in found}


def first_line(kind: Kind[Any], state: State) -> str:
    return kind.describe(state).strip().partition("\n")[0]
