"""The cleaned form of a page, for readers who may not see all of it."""

from collections.abc import Callable
from itertools import groupby

from . import frontmatter
from .chunks import read_chunks
from .facts import MAIN_FIELDS, Fact, FactBlock, find_facts, is_quote, past_fact_lines
from .lines import Line, Part, scan


def cleaned(text: str, *, is_expired: Callable[[Fact], bool]) -> str:
    """The page below the private tier: no frontmatter, comments, quotes, or past or expired facts."""
    lines = scan(frontmatter.split(_without_past_facts(text)).body)
    shown = {
        index: line.visible + line.ending
        for index, line in enumerate(lines)
        if not line.is_only_comment and not is_quote(line)
    }
    for block in find_facts(lines):
        for index in block.span:
            shown.pop(index, None)
        if not is_expired(block.fact):
            shown[block.start] = _cleaned_fact(block, lines)
    body = "".join(shown[index] for index in sorted(shown))
    return "\n" + body if frontmatter.opens_frontmatter(body) else body


def _without_past_facts(text: str) -> str:
    """The page without its past facts. Their heading goes too, unless other text stands under it."""
    page = frontmatter.split(text)
    if not any(Part.PAST in chunk.parts for chunk in read_chunks(page.body, page.first_body_line)):
        return text
    lines = scan(page.body)
    hidden = past_fact_lines(lines)
    for part, indexes in groupby(range(len(lines)), key=lambda index: lines[index].part):
        heading, *rest = indexes
        if part is Part.PAST and all(index in hidden or not lines[index].visible.strip() for index in rest):
            has_gap = heading > 0 and not lines[heading - 1].text.strip()
            hidden |= {heading - 1, heading} if has_gap else {heading}
    if not hidden:
        return text
    return page.with_body(
        "".join(line.without_text() if index in hidden else line.raw for index, line in enumerate(lines))
    )


def _cleaned_fact(block: FactBlock, lines: list[Line]) -> str:
    first, *rest = (lines[index] for name, index in block.fields.items() if name in MAIN_FIELDS and name != "quote")
    bullet = first.visible if first is lines[block.start] else "- " + first.visible.lstrip()
    return bullet + first.ending + "".join(line.visible + line.ending for line in rest)
