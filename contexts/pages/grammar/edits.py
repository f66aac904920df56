"""Edits to a page's body. Each changes the lines concerned and leaves every other byte."""

from . import frontmatter
from .errors import GrammarError, check_storable, excerpt, gettext_noop
from .facts import Fact, FactBlock, derived_id, field_values, find_facts, read_field
from .fields import set_field
from .lines import Line, Part, escape, insert, scan
from .timeline import find_entries, write_entry


def new_page(*, body: str = "", **fields: object) -> str:
    """A page with these frontmatter keys, in this order. Keys set to None are left out."""
    text = ""
    for key, value in fields.items():
        text = set_field(text, key, value)
    check_storable(body)
    return frontmatter.split(text).with_body(body)


def replace_body(text: str, body: str) -> str:
    """Keep the frontmatter, and the old facts and timeline unless the new body has its own."""
    check_storable(body)
    page = frontmatter.split(text)
    old = scan(page.body)
    for part in (Part.FACTS, Part.TIMELINE):
        lines = scan(body)
        if not (spans := _records(old, part)) or _records(lines, part):
            continue
        has_heading = any(line.part is part for line in lines)
        if has_heading:
            kept = [old[index] for span in spans for index in span]
            block = "".join(line.visible + page.newline for line in kept if not line.is_only_comment)
            body = _append(lines, part, block, newline=page.newline)
        else:
            section = [line for line in old if line.part is part]
            while not section[-1].text.strip():
                section.pop()
            block = insert(section, len(section), "", newline=page.newline)
            body = insert(lines, len(lines), _gap(lines, page.newline) + block, newline=page.newline)
    return page.with_body(body)


def add_fact(text: str, fact: Fact) -> str:
    values = field_values(fact)
    page = frontmatter.split(text)
    lines = scan(page.body)
    _check_free(values["id"], find_facts(lines))
    block = "- " + _field_lines(values, indent="  ", newline=page.newline).lstrip()
    return page.with_body(_append(lines, Part.FACTS, block, newline=page.newline))


def replace_fact(text: str, fact_id: str, fact: Fact) -> str:
    """Put `fact` where the old one stands. Lines whose value stays the same are not touched."""
    values, page = field_values(fact), frontmatter.split(text)
    lines = scan(page.body)
    blocks = find_facts(lines)
    block = _block_of(fact_id, blocks)
    _check_free(values["id"], [other for other in blocks if other is not block])
    if "id" not in block.fields and fact.id == derived_id(entity=fact.entity, statement=fact.statement):
        values["id"] = ""
    raw = [line.raw for line in lines]
    is_changed = False
    indent = "  "
    for index in range(block.start, block.end):
        line, found = lines[index], read_field(lines[index])
        if found and found.name in values:
            value = values.pop(found.name)
            is_changed = getattr(fact, found.name) != getattr(block.fact, found.name)
            if not found.has_bullet:
                indent = found.label[: -len(found.label.lstrip())]
            if is_changed:
                said = f"{found.label} {escape(value)}".rstrip()
                raw[index] = line.rewritten(said if value or found.has_bullet else "")
        elif is_changed and not found:
            raw[index] = line.rewritten("")  # the wrapped remainder of the old value
    body = "".join(raw)
    if added := _field_lines(values, indent=indent, newline=page.newline):
        end = block.end - raw[block.start : block.end].count("")
        body = insert(scan(body), end, added, newline=page.newline)
    return page.with_body(body)


def remove_fact(text: str, fact_id: str) -> str:
    page = frontmatter.split(text)
    lines = scan(page.body)
    block = _block_of(fact_id, find_facts(lines))
    return page.with_body(
        "".join(
            line.rewritten("") if block.start <= index < block.end and not line.is_only_comment else line.raw
            for index, line in enumerate(lines)
        )
    )


def add_timeline_entry(text: str, *, date: str, title: str, detail: str = "") -> str:
    page = frontmatter.split(text)
    block = write_entry(date=date, title=title, detail=detail) + page.newline
    return page.with_body(_append(scan(page.body), Part.TIMELINE, block, newline=page.newline))


def _field_lines(values: dict[str, str], *, indent: str, newline: str) -> str:
    return "".join(f"{indent}{name}: {escape(value)}{newline}" for name, value in values.items() if value)


def _block_of(fact_id: str, blocks: list[FactBlock]) -> FactBlock:
    for block in blocks:
        if block.fact.id == fact_id:
            return block
    raise GrammarError(gettext_noop("This page has no fact “%(id)s”."), id=excerpt(fact_id))


def _check_free(fact_id: str, blocks: list[FactBlock]) -> None:
    if any(block.fact.id == fact_id for block in blocks):
        raise GrammarError(gettext_noop("This page already has a fact “%(id)s”. Choose another id."), id=fact_id)


def _records(lines: list[Line], part: Part) -> list[range]:
    if part is Part.FACTS:
        return [range(block.start, block.end) for block in find_facts(lines)]
    return [range(index, index + 1) for index in find_entries(lines)]


def _append(lines: list[Line], part: Part, block: str, *, newline: str) -> str:
    """Put `block` after the part's last record, else at the part's end, else under a new heading."""
    if records := _records(lines, part):
        end = records[-1].stop
        # Indented lines under an entry are its notes, and stay with it.
        while end < len(lines) and lines[end].is_plain and lines[end].visible[:1].isspace():
            end += 1
    elif filled := [index for index, line in enumerate(lines) if line.part is part and line.text.strip()]:
        end = filled[-1] + 1
    else:
        end, block = len(lines), f"{_gap(lines, newline)}## {part.value}{newline}{block}"
    return insert(lines, end, block, newline=newline)


def _gap(lines: list[Line], newline: str) -> str:
    return newline if lines and lines[-1].text.strip() else ""
