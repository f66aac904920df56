"""Saves rows by prepared statements, for the few that each write of an agent makes. No signal is sent."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import DEFAULT_DB_ALIAS, connections, models

from accounts import prepared

BATCH = 1000


@dataclass(frozen=True)
class _Table:
    fields: list[Any]
    insert: str
    update: str


def save(row: models.Model) -> None:
    """As `row.save()` does, for a model whose key the database gives."""
    table, connection = _table_of(type(row)), connections[DEFAULT_DB_ALIAS]
    values = [field.get_db_prep_save(field.pre_save(row, row.pk is None), connection) for field in table.fields]
    if row.pk is None:
        ((row.pk,),) = prepared.run(table.insert, values)
    elif not prepared.run(table.update, [*values, row.pk]):
        raise ObjectDoesNotExist(f"The {row._meta.model_name} to update is gone.")


def insert(rows: Sequence[models.Model]) -> None:
    """As `bulk_create` does. Most writes add one row."""
    if len(rows) == 1:
        save(rows[0])
    elif rows:
        type(rows[0])._base_manager.bulk_create(rows, batch_size=BATCH)


@cache
def _table_of(model: type[models.Model]) -> _Table:
    quote = connections[DEFAULT_DB_ALIAS].ops.quote_name
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    table, key = quote(model._meta.db_table), quote(str(model._meta.pk.column))
    columns, values = ", ".join(quote(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    return _Table(
        fields,
        insert=f"INSERT INTO {table} ({columns}) VALUES ({values}) RETURNING {key}",
        update=f"UPDATE {table} SET ({columns}) = ROW({values}) WHERE {key} = %s RETURNING {key}",
    )
