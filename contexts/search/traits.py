"""What ranking knows about a passage besides its terms and its vector, as a record that NumPy reads in place."""

from datetime import datetime

import numpy as np

from contexts.search.analysis import key_of

# Big-endian, like the numbers that PostgreSQL appends to it.
TRAITS = np.dtype(
    [
        ("passage", ">i8"),
        ("entry", ">i8"),
        ("item", ">i8"),
        ("conversation", ">u4"),
        ("hour", ">i4"),
        ("length", ">u2"),
        ("flags", "u1"),
    ]
)
NO_CONVERSATION = 0
UNDATED = -(2**31)


def pack(
    *,
    passage_id: int,
    entry_id: str,
    item_key: int,
    conversation: str,
    occurred_at: datetime | None,
    length: int,
) -> bytes:
    record = (
        passage_id,
        key_of(entry_id),
        item_key,
        key_of(conversation) % (2**32 - 1) + 1 if conversation else NO_CONVERSATION,
        hour_of(occurred_at) if occurred_at else UNDATED,
        min(length, 2**16 - 1),
        0,
    )
    return np.array(record, dtype=TRAITS).tobytes()


def hour_of(moment: datetime) -> int:
    return int(moment.timestamp() // 3600)
