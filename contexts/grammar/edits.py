"""Edits to a page's body. Each changes the lines concerned and leaves every other byte."""

from collections.abc import Sequence

from . import frontmatter
from .chunks import Chunk, read_chunks
from .errors import GrammarError, check_storable, excerpt, gettext_noop
from .facts import Fact, FactBlock, derived_id, field_values, find_facts, find_past_facts, read_field
from .fields import merge_frontmatter, set_field
from .lines import Line, Part, escape, insert, scan
from .timeline import find_entries, write_entry


def new_page(*, body: str = "", **fields: object) -> str:
    """A page with these frontmatter keys, in this order. Keys set to None are left out."""
    return replace_body("", body, **fields)


def replace_body(text: str, body: str, /, **fields: object) -> str:
    """Keep the frontmatter, and the old facts, past facts and timeline unless the new body has its own.

    Frontmatter at the top of `body` joins the page's own. `fields` that are not None override both.
    """
    check_storable(body)
    text, body = merge_frontmatter(text, body)
    for key, value in fields.items():
        text = text if value is None else set_field(text, key, value)
    page = frontmatter.split(text)
    old = scan(page.body)
    for part in (Part.FACTS, Part.PAST, Part.TIMELINE):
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


def add_fact(text: str, fact: Fact, *, other_lines: Sequence[str] = ()) -> str:
    """Add it under `## Facts` or, if it has ended, under `## Past facts`."""
    values, page = field_values(fact), frontmatter.split(text)
    _check_free(values["id"], read_chunks(page.body, page.first_body_line))
    block = "- " + _field_lines(values, indent="  ", newline=page.newline).lstrip()
    block += "".join(f"  {line}{page.newline}" for line in other_lines)
    return add_record(page, Part.PAST if fact.ended else Part.FACTS, block)


def other_lines_of(text: str, fact_id: str) -> list[str]:
    """They move with the fact."""
    page = frontmatter.split(text)
    _position, lines, block = _locate(fact_id, read_chunks(page.body, page.first_body_line))
    return block.other_lines(lines)


def replace_fact(text: str, fact_id: str, fact: Fact) -> str:
    """Put `fact` where the old one stands, touching only the lines whose value changes.

    A fact that gains or loses `ended` moves to the other section.
    """
    values, page = field_values(fact), frontmatter.split(text)
    chunks = read_chunks(page.body, page.first_body_line)
    position, lines, block = _locate(fact_id, chunks)
    if bool(fact.ended) != bool(block.fact.ended):
        return add_fact(remove_fact(text, fact_id), fact, other_lines=other_lines_of(text, fact_id))
    if values["id"] != fact_id:
        _check_free(values["id"], chunks)
    if "id" not in block.fields and fact.id == derived_id(entity=fact.entity, statement=fact.statement):
        values["id"] = ""
    raw = [line.raw for line in lines]
    is_changed = False
    indent = "  "
    for index in block.span:
        line, found = lines[index], read_field(lines[index])
        if found and found.name in values and block.fields.get(found.name, index) == index:
            value = values.pop(found.name)
            is_changed = getattr(fact, found.name) != getattr(block.fact, found.name)
            if not found.has_bullet:
                indent = found.label[: -len(found.label.lstrip())]
            if is_changed:
                said = f"{found.label} {escape(value)}".rstrip()
                raw[index] = line.rewritten(said if value or found.has_bullet else "")
        elif is_changed and not found:
            raw[index] = line.rewritten("")  # the wrapped remainder of the old value
    edited = "".join(raw)
    if added := _field_lines(values, indent=indent, newline=page.newline):
        end = block.end - raw[block.start : block.end].count("")
        edited = insert(scan(edited), end, added, newline=page.newline)
    return page.with_body(_with_chunk(chunks, position, edited))


def remove_fact(text: str, fact_id: str) -> str:
    page = frontmatter.split(text)
    chunks = read_chunks(page.body, page.first_body_line)
    position, lines, block = _locate(fact_id, chunks)
    edited = "".join(line.without_text() if index in block.span else line.raw for index, line in enumerate(lines))
    return page.with_body(_with_chunk(chunks, position, edited))


def add_timeline_entry(text: str, *, date: str, title: str, detail: str = "") -> str:
    page = frontmatter.split(text)
    return add_record(page, Part.TIMELINE, write_entry(date=date, title=title, detail=detail) + page.newline)


def add_record(page: frontmatter.Split, part: Part, block: str) -> str:
    chunks = read_chunks(page.body, page.first_body_line)

    def suitability(position: int) -> tuple[bool, bool, int]:
        chunk = chunks[position]
        records = {Part.FACTS: chunk.facts, Part.PAST: chunk.past_facts, Part.TIMELINE: chunk.timeline}[part]
        return bool(records), part in chunk.parts, position

    # The last chunk with such records, else the last with the part, else the last of all.
    position = max(range(len(chunks)), key=suitability)
    edited = _append(chunks[position].lines(), part, block, newline=page.newline)
    return page.with_body(_with_chunk(chunks, position, edited))


def _with_chunk(chunks: Sequence[Chunk], position: int, text: str) -> str:
    return "".join(text if index == position else chunk.text for index, chunk in enumerate(chunks))


def _field_lines(values: dict[str, str], *, indent: str, newline: str) -> str:
    return "".join(f"{indent}{name}: {escape(value)}{newline}" for name, value in values.items() if value)


def _locate(fact_id: str, chunks: Sequence[Chunk]) -> tuple[int, list[Line], FactBlock]:
    """The position of the chunk that holds the fact, that chunk's lines, and the fact among them."""
    positions = [position for position, chunk in enumerate(chunks) if fact_id in chunk.facts]
    positions += [position for position, chunk in enumerate(chunks) if fact_id in chunk.past_facts]
    if not positions:
        raise GrammarError(gettext_noop("This page has no fact “%(id)s”."), id=excerpt(fact_id))
    lines = chunks[positions[0]].lines()
    blocks = [*find_facts(lines), *find_past_facts(lines)]
    return positions[0], lines, next(block for block in blocks if block.fact.id == fact_id)


def _check_free(fact_id: str, chunks: Sequence[Chunk]) -> None:
    if any(fact_id in chunk.facts or fact_id in chunk.past_facts for chunk in chunks):
        raise GrammarError(gettext_noop("This page already has a fact “%(id)s”. Choose another id."), id=fact_id)


def _records(lines: list[Line], part: Part) -> list[range]:
    if part is Part.TIMELINE:
        return [range(index, index + 1) for index in find_entries(lines)]
    return [block.span for block in (find_facts(lines) if part is Part.FACTS else find_past_facts(lines))]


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
