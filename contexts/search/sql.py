"""Parameters for the statements that move many numbers."""

import struct

from accounts.prepared import Packed
from contexts.core.vector import Vector


def half_vector(vector: Vector) -> Packed:
    """A parameter for `%s::halfvec`."""
    return Packed(struct.pack(">HH", len(vector), 0) + vector.astype(">f2").tobytes())


def array(numbers: list[int]) -> str:
    """A parameter for `%s::bigint[]`. psycopg would inspect each number to choose a type."""
    return f"{{{','.join(map(str, numbers))}}}"
