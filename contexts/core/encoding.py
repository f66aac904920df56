"""Bytes to text, for files as people really save them. Line ends are left as they are."""

import codecs
import re
from collections.abc import Iterator
from typing import IO

import charset_normalizer

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
    "\ufeff".encode("gb18030"): "gb18030",
}
_LEGACY = ["gb18030", "cp950", "cp932", "cp949", "cp1252"]
_SAMPLE_BYTES = 256 * 1024
_NOT_ASCII = re.compile(rb"[\x80-\xff]+")


class NotText(ValueError):
    """The bytes are binary, damaged, or in an encoding that we do not read. Callers word the refusal."""


def decode_text(data: bytes, *, partial: bool = False) -> str:
    """The text in `data`, without its byte-order mark. A `partial` one may end inside a character."""
    decoder = codecs.getincrementaldecoder(detect_encoding(data, partial=partial))()
    return _decode(decoder, data, final=not partial).removeprefix("\ufeff")


def decode_stream(stream: IO[bytes]) -> Iterator[str]:
    """The text of a file too large to hold, in pieces. ASCII says nothing, so the guess waits for more."""
    decoder = None
    at_start = True
    while data := stream.read(_SAMPLE_BYTES):
        if decoder is None and not (data.isascii() and b"\0" not in data):
            data += stream.read(_SAMPLE_BYTES)
            partial = len(data) == 2 * _SAMPLE_BYTES
            decoder = codecs.getincrementaldecoder(detect_encoding(data, partial=partial))()
        text = _decode(decoder, data, final=False) if decoder else data.decode("ascii")
        yield text.removeprefix("\ufeff") if at_start else text
        at_start = False
    if decoder:
        _decode(decoder, b"", final=True)


def detect_encoding(data: bytes, *, partial: bool = False) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    if b"\0" in data:
        return _unmarked_utf16(data[:_SAMPLE_BYTES])
    if _attempt(data, "utf-8", partial=partial) is not None:
        return "utf-8"

    first = next(_NOT_ASCII.finditer(data)).start()
    sample = data[first : first + _SAMPLE_BYTES]
    partial = partial or first + len(sample) < len(data)
    if _is_damaged_utf8(sample):
        raise NotText
    if _is_everyday_chinese(_attempt(sample, "gb18030", partial=partial)):
        return "gb18030"
    if _has_lone_accents(sample) and _attempt(sample, "cp1252", partial=partial) is not None:
        return "cp1252"
    whole_lines = sample[: sample.rfind(b"\n") + 1] if partial else sample
    guess = charset_normalizer.from_bytes(whole_lines or sample, cp_isolation=_LEGACY).best()
    if guess is None:
        raise NotText
    return guess.encoding


def _decode(decoder: codecs.IncrementalDecoder, data: bytes, *, final: bool) -> str:
    try:
        text = decoder.decode(data, final)
    except UnicodeError:
        raise NotText from None
    if "\0" in text:
        raise NotText
    return text


def _attempt(data: bytes, encoding: str, *, partial: bool) -> str | None:
    try:
        return codecs.getincrementaldecoder(encoding)().decode(data, not partial)
    except UnicodeError:
        return None


def _unmarked_utf16(sample: bytes) -> str:
    """ASCII in UTF-16 puts its zero bytes on one side; a binary file scatters them."""
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if min(even, odd) * 4 > max(even, odd) or max(even, odd) * 10 < len(sample):
        raise NotText
    return "utf-16-be" if even > odd else "utf-16-le"


def _is_damaged_utf8(sample: bytes) -> bool:
    """Mostly good UTF-8 would also pass as a legacy encoding, and come out as nonsense."""
    text = sample.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    return sum(not character.isascii() for character in text) - broken >= 3 * broken


def _is_everyday_chinese(text: str | None) -> bool:
    """GB18030 accepts almost any bytes. Real text keeps to GB2312's characters, or to four-byte ones."""
    if text is None:
        return False
    wide = [character for character in text if not character.isascii()]
    everyday = sum(bool(c.encode("gb2312", "ignore")) or len(c.encode("gb18030")) == 4 for c in wide)
    return everyday >= 0.8 * len(wide)


def _has_lone_accents(sample: bytes) -> bool:
    runs = _NOT_ASCII.findall(sample)
    return sum(map(len, runs)) < 1.5 * len(runs)
