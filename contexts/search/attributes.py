"""What ranking knows of a passage besides its terms and its vector, as a record that NumPy reads in place."""

import re
from datetime import UTC, datetime, timedelta

import numpy as np

from contexts.search.analysis import key_of, subject_of

# Big-endian, like the numbers that PostgreSQL appends to it.
ATTRIBUTES = np.dtype(
    [
        ("passage", ">i8"),
        ("entry", ">i8"),
        ("item", ">i8"),
        ("conversation", ">u4"),
        ("subject", ">u4"),
        ("minute", ">i4"),
        ("length", ">u2"),
        ("flags", "u1"),
    ]
)
NONE = 0
UNDATED = -(2**31)

HOLDS_QUESTION = 1
ENDS_IN_QUESTION = 2
TELLS_TIME = 4
ONLY_A_TITLE = 8
PAST = 16
HAS_ENTITY = 32

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_QUESTION_MARKS = ("?", "？")
_TIME_WORDS = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|last|next|recently|since|week(?:end)?s?|months?|years?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:jan|febr)uary|march|april|(?-i:May)|june|july|august"
    r"|(?:septem|octo|novem|decem)ber|(?:19|20)\d\d)\b"
    r"|[前昨今明后][天晚年]|去年|最近|[上这本下]个?(?:周|星期|月)|(?:周|星期)[一二三四五六日末]|[\d一二两三四五六七八九十][年月号]",
    re.IGNORECASE,
)


def pack(
    *,
    entry_id: str,
    item_key: int,
    text: str,
    conversation: str,
    occurred_at: datetime | None,
    length: int,
    past: bool = False,
    has_entity: bool = False,
    answered: bool = False,
) -> bytes:
    """All of a record but its start, the passage's id, which only the database knows."""
    flags = (
        HOLDS_QUESTION * any(mark in text for mark in _QUESTION_MARKS)
        | ENDS_IN_QUESTION * (not answered and text.rstrip().endswith(_QUESTION_MARKS))
        | TELLS_TIME * bool(_TIME_WORDS.search(text))
        | ONLY_A_TITLE * (not text.strip())
        | PAST * past
        | HAS_ENTITY * has_entity
    )
    record = (
        0,
        key_of(entry_id),
        item_key,
        short_key(conversation),
        short_key(subject_of(text)),
        minute_of(occurred_at) if occurred_at else UNDATED,
        min(length, 2**16 - 1),
        flags,
    )
    return np.array(record, dtype=ATTRIBUTES).tobytes()[ATTRIBUTES["passage"].itemsize :]


def short_key(text: str) -> int:
    """A 32-bit key, for uses where a rare collision only changes a score a little."""
    return key_of(text) % (2**32 - 1) + 1 if text else NONE


def minute_of(moment: datetime) -> int:
    return min(int(moment.timestamp() // 60), 2**31 - 1)


def moment_of(minute: int) -> datetime | None:
    # The first day of year 1 lies before the calendar in half of the time zones.
    return None if minute == UNDATED else _EPOCH + timedelta(minutes=max(minute, -1_035_590_000))
