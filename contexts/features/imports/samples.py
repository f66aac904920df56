"""The start of a file, from which each reader decides whether the file is in its format."""

import re
from contextlib import suppress
from functools import cached_property

from django.utils.translation import gettext as _

from accounts.errors import Invalid
from contexts.core.encoding import NotText, decode_text, detect_encoding
from contexts.features.imports.archive import Entry
from contexts.features.imports.plan import unix_lines

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown")

_HEAD_BYTES = 128 * 1024
_JSON_START = re.compile(r"\s*+(?:```\w*+\s*+)?(?:\[\s*+)?\{")
_JSON_KEY = re.compile(r'(?<!\\)"(\w{1,40})"\s*+:')


class Sample:
    def __init__(self, entry: Entry, *, is_alone: bool) -> None:
        self.entry = entry
        self.is_alone = is_alone

    @cached_property
    def head(self) -> str:
        """Empty unless the file is text. Markdown among other files is always a note, so it is not sampled."""
        if self.is_alone or self.entry.suffix not in MARKDOWN_SUFFIXES:
            with suppress(NotText):
                return _decode(self.entry, self.entry.head(_HEAD_BYTES))
        return ""

    @cached_property
    def is_json(self) -> bool:
        return self.entry.suffix in (".json", ".jsonl", ".ndjson") or bool(_JSON_START.match(self.head))

    @cached_property
    def keys(self) -> frozenset[str]:
        """The JSON keys near the start, at any depth."""
        return frozenset(_JSON_KEY.findall(self.head) if self.is_json else ())


def read_text(entry: Entry, *, limit: int) -> str:
    try:
        # Old DOS tools end a text file with Ctrl-Z.
        return _decode(entry, entry.read(limit)).removesuffix("\x1a")
    except NotText:
        raise not_text() from None


def _decode(entry: Entry, data: bytes) -> str:
    encoding = detect_encoding(data)
    text = decode_text(data, encoding=encoding, partial=len(data) < entry.size)
    entry.encodings.add(encoding)
    return unix_lines(text)


def not_text() -> Invalid:
    return Invalid(_("This is not text, or its encoding is damaged. Save it as UTF-8 and try again."))
