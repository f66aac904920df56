"""Querysets that are turned into SQL once, for the few that run on every call of an agent.

Building and compiling a queryset takes Django several times as long as PostgreSQL takes to answer it.

    @compiled
    def _notes_named(access: Access, ids: list[str], *, removed: bool) -> QuerySet[Note]:
        return access.visible(Note.objects.filter(public_id__any=ids, removed_at__isnull=not removed))

    notes = _notes_named(access, ids, removed=False)

The function runs once for each set of rules and of keyword arguments. It gets stand-ins for the owner,
the actor and the other positional arguments, which it may only hand to lookups: what it branches on must
be a keyword argument. No row is ever cached.

It returns a queryset of whole models or a `values_list`. Select a single column with `flat=True`.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, is_dataclass
from datetime import date, datetime
from functools import lru_cache
from typing import Any, Generic, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import models
from django.db.models import QuerySet
from django.utils import timezone

from accounts import prepared
from contexts.core.sql_cache.rows import Reader, columns_and_reader

RowT = TypeVar("RowT")

SHAPES_A_QUERY = 64


class _Instant(datetime):
    """A reading of the clock, which is taken afresh each time that a compiled query runs."""


class Clock(models.Expression):
    """`timezone.now()`, for a queryset that may be compiled."""

    output_field = models.DateTimeField()

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        now = timezone.now()
        return "%s", [_Instant.combine(now.date(), now.timetz())]


@models.Field.register_lookup
class AnyOf(models.Lookup):  # type: ignore[type-arg]
    """`field__any=values` is `__in` with one parameter, so that its SQL is the same for any number of values."""

    lookup_name = "any"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        (field, field_params), (values, params) = (
            self.process_lhs(compiler, connection),
            self.process_rhs(compiler, connection),
        )
        return f"{field} = ANY({values})", (*field_params, *params)


class _Slot(models.Expression):
    """Stands in for the positional argument at `position`, or for an attribute of it."""

    output_field = models.Field()

    def __init__(self, position: int, attribute: str = "") -> None:
        super().__init__()
        self.position, self.attribute = position, attribute

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]

    def value_in(self, arguments: tuple[Any, ...]) -> Any:
        value = getattr(arguments[self.position], self.attribute) if self.attribute else arguments[self.position]
        return value.pk if isinstance(value, models.Model) else value


@dataclass(frozen=True)
class _Statement:
    reader: Reader
    sql: str
    parameters: tuple[Any, ...]

    def bound(self, arguments: tuple[Any, ...]) -> list[Any]:
        return [
            part.value_in(arguments) if isinstance(part, _Slot) else timezone.now() if type(part) is _Instant else part
            for part in self.parameters
        ]

    def read(self, arguments: tuple[Any, ...]) -> list[Any]:
        return [self.reader(row) for row in prepared.run(self.sql, self.bound(arguments))]


class Compiled(Generic[RowT]):
    def __init__(self, build: Callable[..., QuerySet[Any, RowT]]) -> None:
        self._build = build
        self._statement_of = lru_cache(SHAPES_A_QUERY)(self._compile)

    def __call__(self, *arguments: Any, limit: int | None = None, **options: Hashable | type) -> list[RowT]:
        statement = self._statement(arguments, options, limit=limit)
        return statement.read(arguments) if statement else []

    def first(self, *arguments: Any, **options: Hashable) -> RowT | None:
        return next(iter(self(*arguments, limit=1, **options)), None)

    def count(self, *arguments: Any, **options: Hashable) -> int:
        statement = self._statement(arguments, options, counting=True)
        return int(statement.read(arguments)[0]) if statement else 0

    def sql(self, *arguments: Any, **options: Hashable) -> tuple[str, list[Any]] | None:
        """For use inside a statement that is written by hand. None if it can match no row."""
        statement = self._statement(arguments, options)
        return (statement.sql, statement.bound(arguments)) if statement else None

    def _statement(
        self, arguments: tuple[Any, ...], options: dict[str, Any], *, limit: int | None = None, counting: bool = False
    ) -> _Statement | None:
        shape = tuple(_Rights.of(argument) if is_dataclass(argument) else None for argument in arguments)
        return self._statement_of(shape, tuple(options.items()), limit, counting)

    def _compile(
        self, shape: tuple["_Rights | None", ...], options: Any, limit: int | None, counting: bool
    ) -> _Statement | None:
        stand_ins = [rights.stand_in(position) if rights else _Slot(position) for position, rights in enumerate(shape)]
        queryset = self._build(*stand_ins, **dict(options))
        if counting:
            count = models.Func(template="count(*)", output_field=models.IntegerField())
            queryset = queryset.order_by().values_list(count, flat=True)
        queryset, reader = columns_and_reader(queryset)
        try:
            sql, parameters = queryset[:limit].query.sql_with_params()
        except EmptyResultSet:
            return None
        if any(isinstance(part, date) and type(part) is not _Instant for part in parameters):
            raise TypeError("A compiled query would keep this time for ever. Use Clock(), or pass it in.")
        return _Statement(reader, sql, tuple(parameters))


def compiled(build: Callable[..., QuerySet[Any, RowT]]) -> Compiled[RowT]:
    return Compiled(build)


@dataclass(frozen=True)
class _Rights:
    """An `Access` without its owner, actor and page root. Callers with equal rights share one statement."""

    kind: type[Any]
    fields: tuple[tuple[str, Any], ...]
    rules: frozenset[tuple[str, Any]]

    @classmethod
    def of(cls, access: Any) -> "_Rights":
        fields = tuple(item for item in vars(access).items() if item[0] not in ("owner", "actor", "rules", "page_root"))
        return cls(type(access), fields, frozenset(access.rules.items()))

    def stand_in(self, position: int) -> Any:
        people = {name: _Slot(position, name) for name in ("owner", "actor")}
        return self.kind(rules=dict(sorted(self.rules)), **dict(self.fields), **people)
