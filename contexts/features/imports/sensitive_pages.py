"""Moves what an assistant wrote about health and money out of a page of prose, onto pages in those sources."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from django.utils.translation import gettext as _
from markdown_it import MarkdownIt

from contexts.features.imports import sensitive
from contexts.features.imports.outlines.labels import label_of
from contexts.features.imports.plan import PlanItem, PlannedPage, written_page
from contexts.grammar import frontmatter

_PARSER = MarkdownIt("commonmark").disable("inline")
_SENTENCE = re.compile(r".+?(?:[.!?](?: +(?=[A-Z])|$)|[。！？]|$)")


def split_sensitive(item: PlanItem) -> Iterator[PlanItem]:
    if not isinstance(item, PlannedPage) or item.source in (sensitive.HEALTH, sensitive.FINANCES):
        yield item
        return
    page = frontmatter.split(item.markdown)
    kept: list[str] = []
    moved: dict[str, list[str]] = defaultdict(list)
    for line, section_source in _lines_with_section_source(page.body):
        if section_source:
            moved[section_source].append(line)
            continue
        sentences = [(text, sensitive.source_for_statement(text.lstrip("-* "))) for text in _SENTENCE.findall(line)]
        for text, source in sentences:
            if source:
                moved[source] += [text.strip(), ""]
        rest = "".join(text for text, source in sentences if not source)
        if rest or not line:
            kept.append(rest)
    if not moved:
        yield item
        return
    remark = _("What it says about health or money is on a page of its own.")
    if "".join(kept).strip():
        yield replace(item, markdown=page.with_body("\n".join(kept).rstrip() + "\n"), remark=remark)
    for source, lines in moved.items():
        origin = f"{item.origin} › {source}"
        yield written_page(origin, title=item.title, body="\n".join(lines), source=source, slug=item.slug)


def _lines_with_section_source(body: str) -> Iterator[tuple[str, str | None]]:
    """Each line, with the source that a heading above it names."""
    tokens = _PARSER.parse(body)
    headings = {
        token.map[0]: (int(token.tag[1]), sensitive.source_for_headings([label_of(following.content)]))
        for token, following in pairwise(tokens)
        if token.type == "heading_open" and token.map
    }
    level, source = 0, None
    for number, line in enumerate(body.split("\n")):
        if number in headings and (source is None or headings[number][0] <= level):
            level, source = headings[number]
        yield line, source
