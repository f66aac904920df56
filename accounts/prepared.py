"""Statements that PostgreSQL plans once for each connection, because nearly every call of an agent makes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.utils import CursorWrapper
from psycopg.adapt import Dumper
from psycopg.pq import ExecStatus, Format

Parameters = Sequence[Any] | Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Packed:
    """A value in the binary form of its type, for `%b::type` in a binary statement."""

    data: bytes


class _PackedDumper(Dumper):
    # It names no type, since an extension's type has another id in each database. The cast supplies it.
    format = Format.BINARY

    def dump(self, obj: Packed) -> bytes:
        return obj.data


def run(sql: str, parameters: Parameters, *, binary: bool = False) -> list[Any]:
    """The statement's rows, if it has any. With `binary`, bytes arrive as they are and not in hexadecimal."""
    with _cursor(binary=binary) as cursor:
        cursor.execute(sql, parameters)
        has_rows = cursor.cursor.pgresult.status == ExecStatus.TUPLES_OK
        rows: list[Any] = cursor.cursor.fetchall() if has_rows else []
    return rows


def run_for_each(sql: str, rows: Sequence[Parameters], *, binary: bool = False) -> None:
    # Many go down a pipeline, which takes longer to open than one takes to send.
    if len(rows) == 1:
        run(sql, rows[0], binary=binary)
    elif rows:
        with _cursor(binary=binary) as cursor:
            cursor.executemany(sql, rows)


def _cursor(*, binary: bool) -> CursorWrapper:
    """Django's own cursors write the values into the SQL, so no two of their statements are the same."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.connection is None:
        connection.ensure_connection()
    with connection.wrap_database_errors:
        cursor: Any = psycopg.Cursor(connection.connection)
    if binary:
        cursor.format = Format.BINARY
        cursor.adapters.register_dumper(Packed, _PackedDumper)
    return connection.make_debug_cursor(cursor) if connection.queries_logged else connection.make_cursor(cursor)
