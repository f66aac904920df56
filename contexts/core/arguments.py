"""Validation of arguments, and cursor pagination, shared by every operation."""

import re
from collections.abc import Callable, Sequence, Sized
from contextlib import suppress
from itertools import accumulate
from typing import Any, TypeVar

import pybase64
from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict

from accounts.errors import Invalid, PayloadTooLarge
from contexts.grammar.errors import UNSTORABLE

T = TypeVar("T")

# In characters. Clients warn of a much longer result, or cut it.
LONGEST_PAGE = 24_000

_DATA_URL = re.compile(r"data:[^,]{0,200};base64,")
_FROM_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_CURSOR = re.compile(r"[0-9]{1,9}")


class Arguments(BaseModel):
    """The arguments of an operation, or an object among them."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )


def require_storable(text: str, *, name: str) -> None:
    # The search would hold up the whole process for a tenth of a second on a file in base64.
    if text.isascii() and "\0" not in text:
        return
    if found := UNSTORABLE.search(text):
        raise Invalid(
            _("“%(name)s” contains U+%(code)04X, which is not a character of text. Remove it.")
            % {"name": name, "code": ord(found[0])}
        )


def require_text(text: str, *, name: str, max_bytes: int | None = None, may_be_blank: bool = False) -> None:
    """Refuse text that cannot be stored as given. The default size is that of a note, a fact or a query."""
    require_storable(text, name=name)
    limit = settings.ONESELF_TEXT_BYTES if max_bytes is None else max_bytes
    if (size := len(text.encode())) > limit:
        raise PayloadTooLarge(
            _("“%(name)s” is %(size)s bytes, and the limit is %(limit)s. Shorten or split it.")
            % {"name": name, "size": size, "limit": limit}
        )
    if not may_be_blank and not text.strip():
        raise Invalid(_("“%(name)s” is empty. Give it some text.") % {"name": name})


def require_line(text: str, *, name: str, most: int, may_be_blank: bool = False) -> None:
    """Refuse a label or a title that is not one line of at most `most` characters."""
    require_text(text, name=name, may_be_blank=may_be_blank)
    if len(text) > most or len(text.strip().splitlines()) > 1:
        raise Invalid(_("“%(name)s” must be one line of at most %(most)s characters.") % {"name": name, "most": most})


def require_batch(entries: Sized, *, name: str, most: int) -> None:
    if not entries:
        raise Invalid(_("“%(name)s” is empty. Give at least one.") % {"name": name})
    if len(entries) > most:
        raise PayloadTooLarge(
            _("“%(name)s” has %(count)s entries, and the limit is %(most)s. Send them in several calls.")
            % {"name": name, "count": len(entries), "most": most}
        )


def decode_base64(encoded: str) -> bytes:
    """Forgives line breaks, a data URL's prefix, the URL-safe alphabet and missing padding. Raises `ValueError`."""
    # Tidying a large file, or the standard library's decoder, would hold up every other request.
    with suppress(ValueError):
        return pybase64.b64decode(encoded, validate=True)
    if prefix := _DATA_URL.match(encoded):
        encoded = encoded[prefix.end() :]
    text = encoded.encode("ascii").translate(_FROM_URL_SAFE, b" \t\r\n").rstrip(b"=")
    return pybase64.b64decode(text + b"=" * (-len(text) % 4), validate=True)


def rows_needed(*, limit: int, cursor: str | None) -> int:
    """How many rows `one_page_of` will look at, for rows that are costly to find. It refuses a malformed cursor."""
    shown_before = int(cursor) if cursor and _CURSOR.fullmatch(cursor) else 0
    return shown_before + limit + 1


def part_of(text: str, *, offset: int, length: int | None) -> str:
    """`length` characters from `offset`, or all the rest without a length."""
    if offset < 0 or (length or 0) < 0:
        raise Invalid(_("“offset” and “length” must be 0 or more."))
    return text[offset:][:length]


def one_page_of(
    rows: QuerySet[Any, T] | Sequence[T],
    *,
    limit: int,
    cursor: str | None,
    most: int = 200,
    length_of: Callable[[T], int] | None = None,
) -> tuple[list[T], str | None]:
    """A slice of the rows and the cursor of the next. Any limit above `most` means `most`.

    With `length_of`, the slice ends before the row that would take it past `LONGEST_PAGE`, but is never empty.
    A cursor is an offset among visible rows. A primary key would reveal how many rows are hidden.
    """
    if limit < 1:
        raise Invalid(_("“limit” must be 1 or more."))
    if cursor and not _CURSOR.fullmatch(cursor):
        raise Invalid(_("“cursor” must be the next_cursor of an earlier answer."))
    start = int(cursor or 0)
    size = min(limit, most)
    found = list(rows[start : start + size + 1])
    if length_of:
        totals = accumulate(map(length_of, found[:size]))
        size = max(1, sum(total <= LONGEST_PAGE for total in totals))
    return found[:size], str(start + size) if len(found) > size else None
