"""A cursor for the few statements that move many numbers."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from django.db import connection
from psycopg.adapt import Dumper

from contexts.search.encoders import Vector


class HalfVector:
    """A parameter for `%b::halfvec`."""

    def __init__(self, vector: Vector) -> None:
        self.packed = struct.pack(">HH", len(vector), 0) + vector.astype(">f2").tobytes()


class _HalfVectorDumper(Dumper):
    # It names no type, since an extension's type has another id in each database. The cast supplies it.
    format = psycopg.pq.Format.BINARY

    def dump(self, obj: HalfVector) -> bytes:
        return obj.packed


@contextmanager
def binary_cursor() -> Iterator[psycopg.Cursor[Any]]:
    """In Django's own transaction. Django's cursors write every value out as text, in both directions."""
    connection.ensure_connection()
    connection.validate_no_broken_transaction()
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        cursor.format = psycopg.pq.Format.BINARY
        cursor.adapters.register_dumper(HalfVector, _HalfVectorDumper)
        yield cursor
