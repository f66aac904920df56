"""Turns the rows of a compiled query into what its queryset would give: models, tuples or single values."""

from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, models
from django.db.models import QuerySet

Reader = Callable[[tuple[Any, ...]], Any]


def columns_and_reader(queryset: QuerySet[Any]) -> tuple[QuerySet[Any], Reader]:
    """A queryset that selects the needed columns in a known order, and the function that reads one of its rows."""
    query = queryset.query
    if not query.default_cols:
        return queryset, itemgetter(0) if len(query.values_select) + len(query.annotation_select) == 1 else tuple
    if query.annotation_select or query.select_related is True:
        raise TypeError("A compiled query gives models without annotations, tuples or single values.")
    reader = _ModelReader(queryset.model, query.select_related or {})
    return queryset.values_list(*reader.columns()), lambda row: reader.read(iter(row))


class _ModelReader:
    """Reads one model, then each of its `select_related` models, from consecutive columns."""

    def __init__(self, model: Any, related: dict[str, Any]) -> None:
        self.model: type[models.Model] = model
        self.fields = [field.attname for field in model._meta.concrete_fields]
        self.related = {
            name: _ModelReader(model._meta.get_field(name).related_model, nested) for name, nested in related.items()
        }

    def columns(self) -> list[str]:
        nested = [f"{name}__{column}" for name, reader in self.related.items() for column in reader.columns()]
        return self.fields + nested

    def read(self, values: Iterator[Any]) -> models.Model | None:
        instance = self.model.from_db(DEFAULT_DB_ALIAS, self.fields, [next(values) for _field in self.fields])
        for name, reader in self.related.items():
            if (related := reader.read(values)) is not None:
                setattr(instance, name, related)
        # An outer join that matched nothing gives a row of nulls.
        return None if instance.pk is None else instance
