"""Facts as blocks of text, for taking many out of a page or putting them back in one pass."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby

from . import frontmatter
from .chunks import Chunk, read_chunks
from .document import Document
from .edits import add_record
from .facts import FactBlock, find_facts, find_past_facts
from .lines import Line, Part, scan


def fact_texts(document: Document, ids: Collection[str]) -> dict[str, str]:
    """The lines of each of these facts as they were typed, without comments, each ending in a line feed."""
    texts = {}
    for chunk in document.chunks:
        if _holds_any(chunk, ids):
            lines = chunk.lines()
            for block in _blocks(lines):
                if block.fact.id in ids and block.fact == document.facts_by_id[block.fact.id]:
                    typed = (line.visible for line in lines[block.start : block.end] if not line.is_only_comment)
                    texts[block.fact.id] = "".join(f"{text}\n" for text in typed)
    return texts


def replace_facts(text: str, replacements: Mapping[str, str]) -> str:
    """Put a text from `fact_texts` where each fact stands. An empty one removes the fact, but not its comments."""
    page, body = frontmatter.split(text), []
    for chunk in read_chunks(page.body, page.first_body_line):
        if not _holds_any(chunk, replacements.keys()):
            body.append(chunk.text)
            continue
        lines = chunk.lines()
        raw = [line.raw for line in lines]
        for block in _blocks(lines):
            if block.fact.id in replacements:
                raw[block.start : block.end] = [lines[index].without_text() for index in block.span]
                raw[block.start] = replacements[block.fact.id].replace("\n", page.newline) + raw[block.start]
        body += raw
    return page.with_body("".join(body))


def add_facts(text: str, *, current: Sequence[str] = (), past: Sequence[str] = ()) -> str:
    """Add texts from `fact_texts`. The caller has checked that their ids are free."""
    for part, texts in ((Part.FACTS, current), (Part.PAST, past)):
        if texts:
            page = frontmatter.split(text)
            text = add_record(page, part, "".join(texts).replace("\n", page.newline))
    return text


def without_empty_fact_sections(text: str, *, only_past: bool = False) -> str:
    """Remove a `## Facts` or `## Past facts` that has nothing under it, with the blank line above it."""
    page = frontmatter.split(text)
    chunks = read_chunks(page.body, page.first_body_line)
    filled = {Part.FACTS for chunk in chunks if chunk.facts} | {Part.PAST for chunk in chunks if chunk.past_facts}
    removable = {Part.PAST} if only_past else {Part.FACTS, Part.PAST}
    empty = {part for chunk in chunks for part in chunk.parts if part in removable} - filled
    if not empty:
        return text
    kept: list[Line] = []
    for part, group in groupby(scan(page.body), lambda line: line.part):
        lines = list(group)
        if part not in empty or lines[0].comments or any(line.text.strip() for line in lines[1:]):
            kept += lines
        elif kept and not kept[-1].text.strip():
            kept[-1:] = lines[1:]
    return page.with_body("".join(line.raw for line in kept))


def is_fact_heading(line: str) -> bool:
    return any(found.heading and found.part in (Part.FACTS, Part.PAST) for found in scan(line))


def _holds_any(chunk: Chunk, ids: Collection[str]) -> bool:
    return not (chunk.facts.keys().isdisjoint(ids) and chunk.past_facts.keys().isdisjoint(ids))


def _blocks(lines: list[Line]) -> list[FactBlock]:
    return [*find_facts(lines), *find_past_facts(lines)]
