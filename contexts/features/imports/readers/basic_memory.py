"""Basic Memory's observations, `- [category] text #tag`, as facts. The notes that hold them are imported unchanged."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _
from markdown_it import MarkdownIt

from contexts import grammar
from contexts.features.imports import sensitive
from contexts.features.imports.outlines import labels
from contexts.features.imports.outlines.tree import unwrapped
from contexts.features.imports.plan import Collection, PlanItem, PlannedPage
from contexts.grammar import frontmatter
from contexts.grammar.lines import scan

_PARSER = MarkdownIt("commonmark").disable("inline")
_SIGNS = re.compile(r"^(?:permalink:|#+ observations\b)", re.IGNORECASE | re.MULTILINE)
_PERSON = re.compile(r"^type:\W*(?:person|people|contact)\b", re.IGNORECASE | re.MULTILINE)
_OBSERVATION = re.compile(r"\[(?P<category>(?![xX]\])[^\W\d][^\[\]]{0,39})\]\s++(?P<text>.+)")
_TAG = re.compile(r"\s#[^\W\d][\w/-]*+(?=(?:\s#[\w/-]++)*+(?:\s\(.*\))?$)")
# Any other category or heading, such as “dislike” or “Rejected”, is part of what the observation says.
_PLAIN_LABELS = {"fact", "note", "observation", "observations", "info", "preference", "habit"}
_PLAIN_LABELS |= {"事实", "偏好", "习惯", "观察"}


def observations(page: PlannedPage) -> Iterator[PlanItem]:
    """Each is about its note's subject, which becomes its entity."""
    if not _SIGNS.search(page.markdown):
        return
    parts = frontmatter.split(page.markdown)
    title = _("Observations: %(note)s") % {"note": page.title}
    facts = Collection(page.source, grammar.derive_slug(f"{page.slug}-observations"), title)
    found = ((above, match) for above, item in _list_items(parts.body) if (match := _OBSERVATION.fullmatch(item)))
    for number, (above, observation) in enumerate(found, 1):
        category, text = observation["category"].strip(), labels.plain(_TAG.sub("", observation["text"]))
        source = None if _PERSON.search(parts.yaml) else sensitive.source_for_statement(text)
        heads = [head for head in above if head != page.title and not labels.is_category(head)] + [category]
        yield facts.undated_memory(
            _("%(path)s, item %(number)d") % {"path": page.origin, "number": number},
            labels.join([*(head for head in heads if head.lower() not in _PLAIN_LABELS), text]),
            entity=page.title,
            headings=[category, source or ""],
            remark=sensitive.remark_for(source) if source else "",
        )


def _list_items(body: str) -> Iterator[tuple[list[str], str]]:
    """Each list item that is not in code or in a comment: the headings above it, but for the title, and its text."""
    tokens = _PARSER.parse("\n".join(line.visible for line in scan(body)).replace("\xa0", " "))
    headings: dict[str, str] = {}
    for token, second, third in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if token.type == "heading_open":
            headings = {tag: text for tag, text in headings.items() if tag < token.tag}
            headings[token.tag] = labels.label_of(second.content[:100])
        elif token.type == "list_item_open" and third.type == "inline":
            yield [text for tag, text in headings.items() if tag != "h1"], unwrapped(third.content)
