"""How each table's rows are exported, erased and counted. A test fails when a model has no rule."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from django.db.models import Aggregate, Model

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


@dataclass(frozen=True)
class Holding:
    model: type[Model]
    export: InVault | Listed | LeftOut
    owner_path: str
    # For what deleting the user does not cascade to, such as stored objects. Runs first, in the owner's scope.
    erase: Callable[[User], None] | None
    # What the rows add to each field of `Usage`.
    counts: Mapping[str, Aggregate]


_holdings: dict[type[Model], Holding] = {}


def hold(
    model: type[Model],
    *,
    export: InVault | Listed | LeftOut,
    owner_path: str = "owner",
    erase: Callable[[User], None] | None = None,
    counts: Mapping[str, Aggregate] | None = None,
) -> None:
    """Register a model's rule, from its app's `ready`."""
    _holdings[model] = Holding(model, export, owner_path, erase, counts or {})


def holdings() -> list[Holding]:
    return list(_holdings.values())
