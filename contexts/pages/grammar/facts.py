"""Facts: bullets of `field: value` lines under `## Facts`."""

import hashlib
import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC

from .dates import expires_at, read_expiry
from .errors import GrammarError, excerpt, gettext_noop, one_line
from .lines import Line, Part, unescape

FIELDS = ("id", "entity", "statement", "confidence", "valid_until", "key", "quote")

_FIELD = re.compile(r"(\s*+([-*+]\s++)?([A-Za-z_]++)[ \t]*+[:：](?!//))(.*)", re.DOTALL)
_BULLET = re.compile(r"\s*+[-*+]\s")
_ID = re.compile(r"[\w.:-]{1,80}")
_NOTHING = ("", "null", "~", "none")


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    id: str
    statement: str
    entity: str = ""
    confidence: float | None = None
    valid_until: str | None = None
    key: str = ""
    quote: str = ""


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


def new_fact_id() -> str:
    return "fact_" + secrets.token_hex(5)


def derived_id(*, entity: str, statement: str) -> str:
    return "fact_" + hashlib.sha256(f"{entity}\n{statement}".encode()).hexdigest()[:10]


def read_field(line: Line) -> FieldLine | None:
    if found := _FIELD.fullmatch(line.visible):
        return FieldLine(found[1], bool(found[2]), found[3].lower(), unescape(found[4].strip()))
    return None


def find_facts(lines: list[Line], *, first_line: int = 1) -> list[FactBlock]:
    blocks: dict[str, FactBlock] = {}
    for start, end, stated in _bullets(lines):
        values = {name: value for _, name, value in stated}
        if not values.get("statement"):
            continue
        fields: dict[str, int] = {}
        for index, name, _ in stated:
            if fields.setdefault(name, index) != index:
                raise GrammarError(
                    gettext_noop("Line %(line)s: “%(key)s” is given twice. Keep one."),
                    line=first_line + index,
                    key=name,
                )
        fact = _read_fact(values, {name: first_line + index for name, index in fields.items()})
        if fact.id in blocks:
            raise GrammarError(
                gettext_noop("Line %(line)s repeats the fact “%(id)s”. Remove it or give it its own id."),
                line=first_line + start,
                id=fact.id,
            )
        blocks[fact.id] = FactBlock(fact, start, end, fields)
    return list(blocks.values())


def field_values(fact: Fact) -> dict[str, str]:
    """The fact as it is to be written, checked so that it reads back as itself and nothing more."""
    values = {name: getattr(fact, name) for name in FIELDS}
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
    return values


def _bullets(lines: list[Line]) -> Iterator[tuple[int, int, list[tuple[int, str, str]]]]:
    """Each bullet that starts with a fact's field: its span, and (line, name, value) of its known fields."""
    start = end = 0
    stated: list[tuple[int, str, str]] = []
    for index, line in enumerate(lines):
        if line.is_only_comment or not (stated or line.part is Part.FACTS):
            continue
        found = read_field(line) if line.is_plain else None
        if stated and not _continues(line, found):
            yield start, end, stated
            stated = []
        if found and found.name in FIELDS and (stated or found.has_bullet):
            start = start if stated else index
            stated.append((index, found.name, found.value))
        end = index + 1
    if stated:
        yield start, end, stated


def _continues(line: Line, found: FieldLine | None) -> bool:
    if not line.is_plain or not line.visible.strip():
        return False
    if found and not found.has_bullet and (found.name in FIELDS or found.label.islower()):
        return True
    return line.visible[0].isspace() and not _BULLET.match(line.visible)


def _read_fact(values: dict[str, str], numbers: dict[str, int]) -> Fact:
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
    """People who take facts for YAML put quotes around dates and ids, which can hold none of their own."""
    return value.strip("\"'").strip()
