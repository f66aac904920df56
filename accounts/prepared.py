"""Runs SQL as prepared statements, for the queries that nearly every call of an agent makes.

They run on Django's connection, in its transaction, and raise its errors. Behind a pooler such as PgBouncer the
connection has prepared statements turned off, and the same SQL runs unprepared.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections
from psycopg.adapt import Dumper
from psycopg.pq import Format

Parameters = Sequence[Any] | Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Packed:
    """A value in the binary form of its type, for `%s::type`."""

    data: bytes


class _PackedDumper(Dumper):
    # It names no type, since an extension's type has another id in each database. The cast supplies it.
    format = Format.BINARY

    def dump(self, obj: Packed) -> bytes:
        return obj.data


def run(sql: str, parameters: Parameters) -> list[Any]:
    """The statement's rows, if it has any."""
    # Binary rows are read by psycopg's own loaders. Django's are for text: they leave JSON unparsed, and are slower.
    with _cursor(sql) as cursor:
        cursor.execute(sql, parameters, prepare=True, binary=True)
        return [] if cursor.rownumber is None else cursor.fetchall()


def run_many(sql: str, rows: Sequence[Parameters]) -> None:
    """Run the statement once for each row, without waiting for one answer before sending the next."""
    if len(rows) == 1:
        run(sql, rows[0])
    elif rows:
        with _cursor(sql) as cursor:
            cursor.executemany(sql, rows)


def command(sql: str) -> None:
    """Run commands that take no values, such as SET, in one round trip."""
    with _cursor(sql) as cursor:
        cursor.execute(sql, prepare=False)


@contextmanager
def _cursor(sql: str) -> Iterator[psycopg.Cursor[Any]]:
    database, started = connections[DEFAULT_DB_ALIAS], time.monotonic()
    if database.connection is None:
        database.ensure_connection()
    database.validate_no_broken_transaction()
    with database.wrap_database_errors, psycopg.Cursor(database.connection) as cursor:
        cursor.adapters.register_dumper(Packed, _PackedDumper)
        try:
            yield cursor
        except psycopg.errors.FeatureNotSupported:
            # A migration changed a column under a prepared statement. In a transaction, the rollback drops it.
            if cursor.connection.autocommit:
                cursor.execute("DEALLOCATE ALL")
            raise
    if database.queries_logged:
        database.queries_log.append({"sql": sql, "time": f"{time.monotonic() - started:.3f}"})
