"""Statements that PostgreSQL plans once for each connection, because nearly every call of an agent makes them.

They run on Django's connection, in its transaction, and raise its errors. They go through psycopg's libpq
interface, which lets go of the interpreter's lock once a statement where a cursor does so many times.
"""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections
from psycopg.adapt import Dumper, PyFormat, Transformer
from psycopg.pq import ConnStatus, ExecStatus, Format, TransactionStatus
from psycopg.pq.abc import PGresult

Parameters = Sequence[Any] | Mapping[str, Any]

# On one connection. Each holds some tens of kilobytes in PostgreSQL.
MOST_STATEMENTS = 300

_PLACEHOLDER = re.compile(r"%(?:%|s|\((\w+)\)s)")


@dataclass(frozen=True, slots=True)
class Packed:
    """A value in the binary form of its type, for `%s::type`."""

    data: bytes


class _PackedDumper(Dumper):
    # It names no type, since an extension's type has another id in each database. The cast supplies it.
    format = Format.BINARY

    def dump(self, obj: Packed) -> bytes:
        return obj.data


def run(sql: str, parameters: Parameters, *, binary: bool = False) -> list[Any]:
    """The statement's rows, if it has any. With `binary`, bytes arrive as they are and not in hexadecimal."""
    database, started = connections[DEFAULT_DB_ALIAS], time.monotonic()
    with database.wrap_database_errors:
        rows = _session_of(database).run(sql, parameters, Format.BINARY if binary else Format.TEXT)
    _log(database, sql, started)
    return rows


def command(sql: str) -> None:
    """Commands that take no values, sent in one message with the transaction's BEGIN if that is still to come."""
    database, started = connections[DEFAULT_DB_ALIAS], time.monotonic()
    with database.wrap_database_errors:
        _session_of(database).command(sql)
    _log(database, sql, started)


def _log(database: Any, sql: str, started: float) -> None:
    if database.queries_logged:
        database.queries_log.append({"sql": sql, "time": f"{time.monotonic() - started:.3f}"})


class _Session:
    """What has been prepared on one connection."""

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        connection.adapters.register_dumper(Packed, _PackedDumper)
        self._connection, self._libpq, self._adapter = connection, connection.pgconn, Transformer(connection)
        self._names: dict[tuple[bytes, Any], bytes] = {}
        self._prepared = 0

    def command(self, sql: str) -> None:
        self._checked(self._libpq.exec_((f"BEGIN; {sql}" if self._must_begin else sql).encode()))

    def run(self, sql: str, parameters: Parameters, format: Format) -> list[Any]:
        text, keys = _numbered(sql)
        values: Any = self._adapter.dump_sequence([parameters[key] for key in keys], [PyFormat.AUTO] * len(keys))
        if self._must_begin:
            self.command("")
        statement = (text, self._adapter.types)
        # It goes back only if it works, so that a plan which a migration has spoiled is made afresh.
        name = self._names.pop(statement, None) or self._prepare(*statement)
        result = self._checked(self._libpq.exec_prepared(name, values, self._adapter.formats, format))
        self._names[statement] = name
        if result.status != ExecStatus.TUPLES_OK:
            return []
        self._adapter.set_pgresult(result)
        try:
            return self._adapter.load_rows(0, result.ntuples, tuple)
        finally:
            self._adapter.set_pgresult(None)

    @property
    def _must_begin(self) -> bool:
        return not self._connection.autocommit and self._libpq.transaction_status == TransactionStatus.IDLE

    def _prepare(self, text: bytes, types: Sequence[int] | None) -> bytes:
        if self._prepared >= MOST_STATEMENTS:
            self.command("DEALLOCATE ALL")
            self._names, self._prepared = {}, 0
        self._prepared += 1
        name = b"oneself_%d" % self._prepared
        self._checked(self._libpq.prepare(name, text, types))
        return name

    def _checked(self, result: PGresult) -> PGresult:
        if result.status != ExecStatus.FATAL_ERROR:
            return result
        if self._libpq.status == ConnStatus.BAD:
            raise psycopg.OperationalError(result.get_error_message())
        raise psycopg.errors.error_from_result(result)


_sessions: dict[psycopg.Connection[Any], _Session] = {}


def _session_of(database: Any) -> _Session:
    if database.connection is None:
        database.ensure_connection()
    database.validate_no_broken_transaction()
    if (session := _sessions.get(database.connection)) is None:
        for closed in [connection for connection in list(_sessions) if connection.closed]:
            _sessions.pop(closed, None)
        session = _sessions[database.connection] = _Session(database.connection)
    return session


@lru_cache(MOST_STATEMENTS)
def _numbered(sql: str) -> tuple[bytes, list[Any]]:
    """The SQL with `$1`, `$2`… for its placeholders, and the position or name of the value for each."""
    numbers: dict[int | str, int] = {}

    def number(placeholder: re.Match[str]) -> str:
        if placeholder[0] == "%%":
            return "%"
        return f"${numbers.setdefault(placeholder[1] or len(numbers), len(numbers) + 1)}"

    return _PLACEHOLDER.sub(number, sql).encode(), list(numbers)
