"""Links between pages: `[[source/slug]]` or `[[slug]]`, with an optional `#heading` and `|label`."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import frontmatter
from .errors import GrammarError
from .lines import Line, Part, insert, scan
from .slugs import clean_slug

_LINK = re.compile(r"\[\[([^\[\]|#\\\x00]{1,200}+)((?:[#|]|\\\|)[^\[\]\x00]{0,500}+)?\]\]")


class Link(NamedTuple):
    source: str | None  # None: the source of the page that holds the link
    slug: str


def links_in(line: Line) -> Iterator[tuple[Link, re.Match[str]]]:
    if line.is_fenced or "[[" not in line.text:
        return
    characters = list(line.text)
    for start, end in line.comments + line.code:
        characters[start:end] = "\x00" * (end - start)
    for found in _LINK.finditer("".join(characters)):
        source, slash, slug = found[1].rpartition("/")
        try:
            yield Link(clean_slug(source) if slash else None, clean_slug(slug)), found
        except GrammarError:
            continue


def add_link(text: str, source: str, slug: str) -> str:
    """Add the link as the last paragraph of the prose, unless the page has it in this form."""
    link = Link(clean_slug(source), clean_slug(slug))
    page = frontmatter.split(text)
    lines, newline = scan(page.body), page.newline
    if any(link == other for line in lines for other, _ in links_in(line)):
        return text
    end = next((index for index, line in enumerate(lines) if line.part is not Part.PROSE), len(lines))
    while end and not lines[end - 1].text.strip():
        end -= 1
    block = f"{newline if end else ''}[[{link.source}/{link.slug}]]{newline}"
    return page.with_body(insert(lines, end, block, newline=newline))


def remove_link(text: str, source: str, slug: str, *, own_source: str) -> str:
    """Remove a line that holds only the link. In a sentence, replace the link with its label."""
    page = frontmatter.split(text)
    lines = scan(page.body)
    kept: list[str] = []
    for index, line in enumerate(lines):
        rest = _substitute(line, (source, slug), own_source, lambda link, found: "")
        if rest == line.text or rest.strip() not in ("", "-", "*", "+"):
            kept.append(_substitute(line, (source, slug), own_source, _words) + line.ending)
        elif kept and not kept[-1].strip() and not any(n.text.strip() for n in lines[index + 1 : index + 2]):
            kept.pop()
    return page.with_body("".join(kept))


def rewrite_links(text: str, old: tuple[str, str], new: tuple[str, str], *, own_source: str) -> str:
    """Point the links to `old` at `new`, both (source, slug), keeping their headings and labels."""
    source, slug = map(clean_slug, new)

    def moved(link: Link, found: re.Match[str]) -> str:
        target = slug if link.source is None and source == own_source else f"{source}/{slug}"
        return f"[[{target}{found[2] or ''}]]"

    page = frontmatter.split(text)
    return page.with_body("".join(_substitute(line, old, own_source, moved) + line.ending for line in scan(page.body)))


def _words(link: Link, found: re.Match[str]) -> str:
    return (found[2] or "").partition("|")[2] or found[1]


def _substitute(
    line: Line, target: tuple[str, str], own_source: str, replacement: Callable[[Link, re.Match[str]], str]
) -> str:
    pieces, position = [], 0
    for link, found in links_in(line):
        if (link.source or own_source, link.slug) == tuple(target):
            pieces += [line.text[position : found.start()], replacement(link, found)]
            position = found.end()
    return "".join(pieces) + line.text[position:]
