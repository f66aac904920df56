"""Bytes to text. chardet names the encoding, and line ends are left as they are."""

import codecs
from collections.abc import Iterator
from typing import IO

import chardet

# With every encoding as a candidate, a short Western text is often taken for Greek or Cyrillic.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_EAST_ASIAN = ("gb18030", "big5hkscs", "cp932")
TEXT_ENCODINGS = (*_UNICODE, *_EAST_ASIAN, "cp1252")
# Western Windows writes the names in a ZIP in its DOS code page.
ZIP_NAME_ENCODINGS = (*_UNICODE, *_EAST_ASIAN, "cp437")

_PIECE_BYTES = 256 * 1024


class NotText(ValueError):
    """The bytes are binary, damaged, or in an encoding that we do not read. Callers word the refusal."""


def detect_encoding(data: bytes, *, among: tuple[str, ...] = TEXT_ENCODINGS) -> str:
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=among, no_match_encoding=None)
    if found["encoding"] is None:
        raise NotText
    return found["encoding"].lower()


def decode_text(data: bytes, *, encoding: str = "", partial: bool = False) -> str:
    """The text in `data`, without its byte-order mark. With `partial`, the data may end inside a character."""
    decoder = codecs.getincrementaldecoder(encoding or detect_encoding(data))()
    return _decode(decoder, data, final=not partial).removeprefix("\ufeff")


def decode_stream(stream: IO[bytes]) -> Iterator[str]:
    """The text of a file too large to hold, in pieces. The first piece that is not ASCII decides the encoding."""
    encoding, decoder = "ascii", codecs.getincrementaldecoder("ascii")()
    while data := stream.read(_PIECE_BYTES):
        if encoding == "ascii":
            encoding = detect_encoding(data)
            decoder = codecs.getincrementaldecoder(encoding)()
        yield _decode(decoder, data, final=False)
    _decode(decoder, b"", final=True)


def _decode(decoder: codecs.IncrementalDecoder, data: bytes, *, final: bool) -> str:
    try:
        text = decoder.decode(data, final)
    except UnicodeError:
        raise NotText from None
    if "\0" in text:  # PostgreSQL cannot store it.
        raise NotText
    return text
