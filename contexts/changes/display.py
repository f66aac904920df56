"""Items and edits as the owner's pages name and show them."""

from collections.abc import Collection
from dataclasses import dataclass

from django.utils.translation import gettext as _

from contexts.changes.diff import DiffLine, diff_of
from contexts.core.access import Access, Tier
from contexts.core.kind import Edit, State, kinds
from contexts.core.states import shortened


@dataclass(frozen=True)
class Named:
    label: str
    path: str = ""  # empty if the item is gone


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
    """A page goes by its id. Other ids are random, so those items go by their first words."""
    access.require_owner()
    names = {item: Named(item) for item in ids}
    for kind in kinds():
        rows = access.visible(kind.model.objects.filter(public_id__in=list(filter(kind.recognises, ids))))
        if not kind.has_readable_id:
            labels = {row.public_id: kind.describe(kind.state_of(row)).strip().partition("\n")[0] for row in rows}
        else:
            labels = {item: item for item in rows.values_list("public_id", flat=True)}
        names |= {item: Named(shortened(label, 80), kind.path(item)) for item, label in labels.items()}
    return names
