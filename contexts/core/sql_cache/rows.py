"""Makes a queryset's results from fetched rows, with all that Django works out for each fetch worked out once."""

from collections.abc import Callable, Iterable
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet, query

Reader = Callable[[list[Any]], list[Any]]


def reader_of(queryset: QuerySet[Any], compiler: Any) -> Reader:
    """`compiler` has made the queryset's SQL already."""
    converters = compiler.get_converters([column for column, _sql, _alias in compiler.select])
    make = _maker_of(queryset, compiler)

    def read(rows: Iterable[Any]) -> list[Any]:
        return list(map(make, compiler.apply_converters(rows, converters) if converters else rows))

    return read


def _maker_of(queryset: Any, compiler: Any) -> Callable[[Any], Any]:
    match queryset._iterable_class:
        case query.ValuesListIterable:
            return tuple
        case query.FlatValuesListIterable:
            return lambda row: row[0]
        case query.ModelIterable if not compiler.annotation_col_map:
            return _model_maker(compiler)
    raise TypeError("A compiled query gives models without annotations, tuples or single values.")


def _model_maker(compiler: Any) -> Callable[[Any], Any]:
    model, places = compiler.klass_info["model"], compiler.klass_info["select_fields"]
    own = slice(places[0], places[-1] + 1)
    names = [column.target.attname for column, _sql, _alias in compiler.select[own]]
    related = query.get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[attr-defined]

    def make(row: Any) -> Any:
        instance = model.from_db(DEFAULT_DB_ALIAS, names, row[own])
        for relation in related:
            relation.populate(row, instance)
        return instance

    return make
