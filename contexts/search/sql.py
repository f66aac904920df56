"""A cursor for the statements that move many numbers."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.adapt import Dumper

from contexts.compiled import preparing_cursor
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


def array(numbers: list[int]) -> str:
    """A parameter for `%s::bigint[]`. psycopg would inspect each number to choose a type."""
    return f"{{{','.join(map(str, numbers))}}}"


@contextmanager
def binary_cursor() -> Iterator[Any]:
    """Its results come as bytes, where Django's would have them written out in hexadecimal and read back."""
    with preparing_cursor() as cursor:
        cursor.cursor.format = psycopg.pq.Format.BINARY
        cursor.adapters.register_dumper(HalfVector, _HalfVectorDumper)
        yield cursor
