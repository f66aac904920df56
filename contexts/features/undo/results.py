"""What an undo would do, and what it did."""

import uuid
from dataclasses import dataclass, field

from contexts.core.kind import Edit


@dataclass(frozen=True)
class Left:
    """A part of a change that an undo does not take back."""

    change: int
    # The id of the item that holds it now, and its words if it is a fact.
    item: str
    reason: str
    statement: str = ""
    # Whether someone else stands behind it now. If not, a later undo tries again.
    is_final: bool = False


@dataclass
class ItemPlan:
    """What undoing would do to one item."""

    edit: Edit
    left: list[Left] = field(default_factory=list)

    @property
    def changes_anything(self) -> bool:
        return self.edit.before != self.edit.after or bool(self.edit.moved_from)


@dataclass(frozen=True)
class Undone:
    batch: uuid.UUID
    # How many items changed.
    changed: int
    details: list[Left]

    @property
    def left(self) -> list[str]:
        """The ids of the items in which something was left."""
        return list(dict.fromkeys(one.item for one in self.details))
