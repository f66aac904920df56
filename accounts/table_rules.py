"""How each table's rows are exported, erased and counted. A test fails when a model has no rule."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from django.db.models import Aggregate, Model
from django.forms import BaseForm

from accounts.models import User


@dataclass(frozen=True)
class InVault:
    """The rows are content, which the vault holds as items and their history."""


@dataclass(frozen=True)
class Listed:
    """An export lists these fields of each row under this name. Never name a secret here."""

    name: str
    fields: tuple[str, ...]


@dataclass(frozen=True)
class LeftOut:
    reason: str


# Gives the stored objects that an export should hold: for each, its path in the ZIP and its name in storage.
StoredObjects = Callable[[User], Iterable[tuple[str, str]]]


@dataclass(frozen=True)
class TableRule:
    model: type[Model]
    export: InVault | Listed | LeftOut
    # The lookup from a row to its user, along which a deletion cascades.
    owner_path: str
    # For what deleting the user and their folder in storage would leave. Runs first, in the owner's scope.
    erase: Callable[[User], None] | None
    # What the rows add to each field of `Usage`.
    counts: Mapping[str, Aggregate]
    stored: StoredObjects | None
    # For a table with one row an account. An import copies the fields of this form, which labels and checks them.
    settings: type[BaseForm] | None


_rules: dict[type[Model], TableRule] = {}


def register_table(
    model: type[Model],
    *,
    export: InVault | Listed | LeftOut,
    owner_path: str = "owner",
    erase: Callable[[User], None] | None = None,
    counts: Mapping[str, Aggregate] | None = None,
    stored: StoredObjects | None = None,
    settings: type[BaseForm] | None = None,
) -> None:
    """Register a model's rule, from its app's `ready`."""
    _rules[model] = TableRule(model, export, owner_path, erase, counts or {}, stored, settings)


def table_rules() -> list[TableRule]:
    return list(_rules.values())
