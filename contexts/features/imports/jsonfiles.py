"""Reads untrusted JSON within limits of size and depth: small files whole, and chat exports as a stream."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import ijson
from django.utils.translation import gettext as _

from accounts.errors import Invalid, PayloadTooLarge
from contexts.core.encoding import NotText, decode_stream
from contexts.features.imports.archive import Entry
from contexts.features.imports.plan import Skipped, storable
from contexts.features.imports.samples import not_text, read_text

MOST_BYTES = 32 * 2**20
MOST_VALUES = 1_000_000
DEEPEST = 100

JsonPath = list[str | int]

_FENCED = re.compile(r"\s*+```\w*+\n(.*)```\s*", re.DOTALL)
_ESCAPES = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)
_OPENERS, _CLOSERS = ("start_map", "start_array"), ("end_map", "end_array")


def load(entry: Entry) -> Any:
    return _parse(_text(entry))


def records(entry: Entry, *wrappers: str) -> Iterator[tuple[str, dict[str, Any]] | Skipped]:
    """Each object and its place, from an array (bare, or under one of `wrappers`) or from a line each."""
    text = _text(entry)
    try:
        data = _parse(text)
    except Invalid:
        if len(re.findall(r"^[ \t]*+\{.*\}[ \t\r]*$", text, re.MULTILINE)) * 2 < text.strip().count("\n") + 1:
            raise
        yield from _line_records(entry.path, text)
        return
    if isinstance(data, dict):
        lists = [data[key] for key in wrappers if isinstance(data.get(key), list)]
        data = [value for values in lists for value in values] if lists else [data]
    for number, value in enumerate(as_list(data), 1):
        yield _record(_("%(path)s, item %(number)d") % {"path": entry.path, "number": number}, value)


def stream(entry: Entry, wanted: Callable[[JsonPath, bool], bool]) -> Iterator[tuple[JsonPath, Any]]:
    """The values for which `wanted(path, is_object)` holds. Nothing else of the file is kept in memory."""
    path: JsonPath = []
    try:
        with entry.open() as raw:
            source = _Utf8Source(decode_stream(raw))
            events = ijson.basic_parse(source, buf_size=2**18)
            for event, value in events:
                source.pending = 0
                if event == "map_key":
                    path[-1] = value
                elif event in _CLOSERS:
                    path.pop()
                else:
                    if path and isinstance(path[-1], int):
                        path[-1] += 1
                    if wanted(path, event == "start_map"):
                        yield path.copy(), _build(event, value, events)
                    elif event in _OPENERS:
                        path.append("" if event == "start_map" else 0)
                        _check_depth(len(path))
    except NotText:
        raise not_text() from None
    except (ijson.JSONError, ValueError, ArithmeticError):
        message = _("The file breaks off in item %(number)s. What came before was read. Download it again.")
        raise Invalid(message % {"number": path[0] if path and isinstance(path[0], int) else 1}) from None


def as_object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    """A single value counts as a list of one: PowerShell writes one-item arrays that way."""
    return value if isinstance(value, list) else [] if value is None else [value]


def as_text(value: Any) -> str:
    return storable(str(value)) if isinstance(value, str | int | float) and not isinstance(value, bool) else ""


def _text(entry: Entry) -> str:
    text = read_text(entry, limit=MOST_BYTES)
    if sum(map(text.count, "{[,")) > MOST_VALUES:
        raise _too_large()
    return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text


def _parse(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        message = _("This is not valid JSON at line %(line)d. Correct it, or export it again.")
        raise Invalid(message % {"line": getattr(error, "lineno", 1)}) from None


def _line_records(path: str, text: str) -> Iterator[tuple[str, dict[str, Any]] | Skipped]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            origin = _("%(path)s, line %(number)d") % {"path": path, "number": number}
            try:
                yield _record(origin, _parse(line))
            except Invalid:
                yield Skipped(origin, _("This line is not valid JSON."))


def _record(origin: str, value: Any) -> tuple[str, dict[str, Any]] | Skipped:
    return (origin, value) if isinstance(value, dict) else Skipped(origin, _("It is not a JSON object."))


def _build(event: str, value: Any, events: Iterator[tuple[str, Any]]) -> Any:
    if event not in _OPENERS:
        return value
    builder = ijson.ObjectBuilder()
    builder.event(event, value)
    depth = 1
    for count, (event, value) in enumerate(events):
        builder.event(event, value)
        if event in _OPENERS:
            _check_depth(depth := depth + 1)
        elif event in _CLOSERS and not (depth := depth - 1):
            break
        if count > MOST_VALUES:
            raise _too_large()
    return builder.value


class _Utf8Source:
    """A file object for ijson: UTF-8, with lone surrogate escapes replaced and a limit on the size of one value."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self.pieces = pieces
        self.held = ""
        self.pending = 0  # bytes handed over since the reader last finished with a value

    def read(self, size: int) -> bytes:
        text = ""
        while size and not text:
            piece = next(self.pieces, None)
            text = self.held + (piece or "")
            # An escape never spans a space or a comma, so a piece can safely end after one.
            end = len(text) if piece is None else max(text.rfind(" "), text.rfind(",")) + 1
            text, self.held = text[:end], text[end:]
            if self.pending + len(self.held) > MOST_BYTES // 2:
                raise _too_large()
            if piece is None:
                break
        data = _ESCAPES.sub(lambda found: "\\ufffd" if found[1] else found[0], text).encode()
        self.pending += len(data)
        return data


def _check_depth(depth: int) -> None:
    if depth > DEEPEST:
        raise _too_deep()


def _too_deep() -> Invalid:
    return Invalid(_("This JSON is nested too deeply to be a real export."))


def _too_large() -> PayloadTooLarge:
    return PayloadTooLarge(_("This JSON holds too much in one piece. Split it into smaller files."))
