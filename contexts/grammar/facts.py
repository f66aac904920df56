"""Facts: bullets of `field: value` lines under `## Facts` or, once they have ended, `## Past facts`."""

import hashlib
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC
from typing import Any, NamedTuple

from .dates import clean_date, expires_at, read_date, read_expiry
from .errors import GrammarError, excerpt, gettext_noop, one_line
from .lines import Line, Part, unescape

MAIN_FIELDS = ("id", "entity", "statement", "confidence", "valid_until", "key", "quote")
# Pages stored by 0.1.0 may use these names freely. So they never open a bullet, and a bad value is only a warning.
EXTRA_FIELDS = ("since", "ended", "always", "topic", "only_in_project", "filed", "was")
FIELDS = MAIN_FIELDS + EXTRA_FIELDS

_FIELD = re.compile(r"(\s*+([-*+]\s++)?([A-Za-z_]++)[ \t]*+[:：](?!//))(.*)", re.DOTALL)
_BULLET = re.compile(r"\s*+[-*+]\s")
_ID = re.compile(r"[\w.:-]{1,80}")
_NOTHING = ("", "null", "~", "none")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_EXTRA_READERS: dict[str, Callable[[str], object]] = {
    "since": read_date,
    "ended": read_date,
    "always": lambda text: _BOOLEANS.get(text.lower()),
    "filed": lambda text: _BOOLEANS.get(text.lower()),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    id: str
    statement: str
    entity: str = ""
    confidence: float | None = None
    valid_until: str | None = None
    key: str = ""
    quote: str = ""
    since: str | None = None
    # Set for a past fact, and only for one.
    ended: str | None = None
    always: bool = False
    topic: str = ""
    # Not named `project`, which people already write in their facts as a note.
    only_in_project: str = ""
    # Put in a sensitive source for an agent, and not yet reviewed by the owner.
    filed: bool = False
    # For the past value of a key: the id that it had, which its successor kept.
    was: str = ""


@dataclass(frozen=True, slots=True)
class FieldLine:
    label: str  # all of the line up to its colon
    has_bullet: bool
    name: str
    value: str


@dataclass(slots=True)
class FactBlock:
    """A fact and the lines `start:end` that hold it. `fields` gives the line that states each field."""

    fact: Fact
    start: int
    end: int
    fields: dict[str, int] = field(default_factory=dict)

    @property
    def span(self) -> range:
        return range(self.start, self.end)

    def other_lines(self, lines: list[Line]) -> list[str]:
        """Those that the person typed inside the fact and that are not its fields."""
        unread = (lines[index] for index in self.span if index not in self.fields.values())
        return [line.visible.strip() for line in unread if not line.is_only_comment]


class _Bullet(NamedTuple):
    start: int
    end: int
    # The line, name and value of each known field.
    stated: list[tuple[int, str, str]]

    def states(self, wanted: str) -> bool:
        return bool({name: value for _, name, value in self.stated}.get(wanted))


def new_fact_id() -> str:
    return "fact_" + secrets.token_hex(5)


def derived_id(*, entity: str, statement: str) -> str:
    return "fact_" + hashlib.sha256(f"{entity}\n{statement}".encode()).hexdigest()[:10]


def read_field(line: Line) -> FieldLine | None:
    if found := _FIELD.fullmatch(line.visible):
        return FieldLine(found[1], bool(found[2]), found[3].lower(), unescape(found[4].strip()))
    return None


def is_quote(line: Line) -> bool:
    """Also true of a quote that a typing slip has cut off from its fact."""
    found = read_field(line) if line.part in (Part.FACTS, Part.PAST) and not line.is_fenced else None
    return found is not None and found.name == "quote"


def find_facts(lines: list[Line]) -> list[FactBlock]:
    """The current facts."""
    blocks: dict[str, FactBlock] = {}
    for bullet in _bullets(lines, Part.FACTS):
        if bullet.states("statement"):
            block = _read_block(bullet, ignored="ended")
            if blocks.setdefault(block.fact.id, block) is not block:
                raise repeated_fact(block.fact.id, line=block.start + 1)
    return list(blocks.values())


def find_past_facts(lines: list[Line]) -> list[FactBlock]:
    """Skips a malformed one, because 0.1.0 accepted any text under this heading."""
    blocks: dict[str, FactBlock] = {}
    for bullet in _past_bullets(lines):
        with suppress(GrammarError):
            if (block := _read_block(bullet)).fact.ended:
                blocks.setdefault(block.fact.id, block)
    return list(blocks.values())


def past_fact_lines(lines: list[Line]) -> set[int]:
    """Includes malformed past facts, so that a typing slip does not show one to visitors."""
    return {index for bullet in _past_bullets(lines) for index in range(bullet.start, bullet.end)}


def repeated_fact(fact_id: str, *, line: int) -> GrammarError:
    return GrammarError(
        gettext_noop("Line %(line)s repeats the fact “%(id)s”. Remove it or give it its own id."), line=line, id=fact_id
    )


def field_values(fact: Fact) -> dict[str, str]:
    """Each field as text to write. Refuses a value that would not parse back the same, or would inject a line."""
    values = {name: getattr(fact, name) for name in FIELDS}
    values |= {name: "true" if values[name] else "" for name in ("always", "filed")}
    values = {name: "" if v is None else one_line(str(v), field=name) for name, v in values.items()}
    if not values["statement"]:
        raise GrammarError(gettext_noop("“%(field)s” cannot be empty."), field="statement")
    if not _ID.fullmatch(values["id"]):
        raise GrammarError(
            gettext_noop("“%(id)s” cannot be a fact's id. Use up to 80 letters, digits, - and _."),
            id=excerpt(values["id"]),
        )
    if fact.confidence is not None and not 0 <= fact.confidence <= 1:
        raise GrammarError(gettext_noop("Confidence must be a number from 0 to 1."))
    if values["valid_until"]:
        expires_at(values["valid_until"], UTC)
    return values | {name: clean_date(values[name]) for name in ("since", "ended") if values[name]}


def _past_bullets(lines: list[Line]) -> Iterator[_Bullet]:
    return (bullet for bullet in _bullets(lines, Part.PAST) if bullet.states("statement") and bullet.states("ended"))


def _bullets(lines: list[Line], part: Part) -> Iterator[_Bullet]:
    """Each bullet in the part that starts with one of a fact's main fields."""
    start = end = 0
    stated: list[tuple[int, str, str]] = []
    for index, line in enumerate(lines):
        if not (stated or line.part is part) or line.is_only_comment:
            continue
        found = read_field(line) if line.is_plain else None
        if stated and not _continues(line, found):
            yield _Bullet(start, end, stated)
            stated = []
        if found and (found.name in FIELDS if stated else found.has_bullet and found.name in MAIN_FIELDS):
            start = start if stated else index
            stated.append((index, found.name, found.value))
        end = index + 1
    if stated:
        yield _Bullet(start, end, stated)


def _continues(line: Line, found: FieldLine | None) -> bool:
    if not line.is_plain or not line.visible.strip():
        return False
    if found and not found.has_bullet and (found.name in MAIN_FIELDS or found.label.islower()):
        return True
    return line.visible[0].isspace() and not _BULLET.match(line.visible)


def _read_block(bullet: _Bullet, *, ignored: str = "") -> FactBlock:
    fields: dict[str, int] = {}
    values: dict[str, str] = {}
    extras: dict[str, Any] = {}
    for index, name, value in bullet.stated:
        if name in MAIN_FIELDS:
            if name in fields:
                raise GrammarError(
                    gettext_noop("Line %(line)s: “%(key)s” is given twice. Keep one."), line=index + 1, key=name
                )
            fields[name], values[name] = index, value
        elif name not in fields and name != ignored and (extra := _read_extra(name, value)) is not None:
            fields[name], extras[name] = index, extra
    fact = _read_fact(values, {name: index + 1 for name, index in fields.items()}, extras)
    return FactBlock(fact, bullet.start, bullet.end, fields)


def _read_extra(name: str, value: str) -> object:
    """None if the value is not valid."""
    reader = _EXTRA_READERS.get(name)
    return reader(_unquoted(value)) if reader else value


def _read_fact(values: dict[str, str], numbers: dict[str, int], extras: dict[str, Any]) -> Fact:
    entity, statement = values.get("entity", ""), values["statement"]
    fact_id = _unquoted(values.get("id", "")) or derived_id(entity=entity, statement=statement)
    if not _ID.fullmatch(fact_id):
        raise GrammarError(
            gettext_noop("Line %(line)s: a fact's id is up to 80 letters, digits, - and _."),
            line=numbers["id"],
        )
    valid_until = _optional(values.get("valid_until", ""))
    if valid_until and not read_expiry(valid_until):
        raise GrammarError(
            gettext_noop("Line %(line)s: “%(value)s” is not a date. Write valid_until as YYYY-MM-DD."),
            line=numbers["valid_until"],
            value=excerpt(valid_until),
        )
    confidence = _optional(values.get("confidence", ""))
    return Fact(
        id=fact_id,
        entity=entity,
        statement=statement,
        confidence=_read_confidence(confidence, line=numbers["confidence"]) if confidence else None,
        valid_until=valid_until,
        key=values.get("key", ""),
        quote=values.get("quote", ""),
        **extras,
    )


def _read_confidence(text: str, *, line: int) -> float:
    try:
        if 0 <= (confidence := float(text)) <= 1:
            return confidence
    except ValueError:
        pass
    raise GrammarError(gettext_noop("Line %(line)s: confidence must be a number from 0 to 1."), line=line)


def _optional(value: str) -> str | None:
    value = _unquoted(value)
    return None if value.lower() in _NOTHING else value


def _unquoted(value: str) -> str:
    """People mistake facts for YAML and quote their dates and ids. Neither can contain a quote, so strip them."""
    return value.strip("\"'").strip()
