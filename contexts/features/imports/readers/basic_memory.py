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
# Any other category, such as “idea” or “dislike”, is part of what the observation says.
_PLAIN_CATEGORIES = {"fact", "note", "observation", "info", "preference", "habit", "事实", "偏好", "习惯"}


def observations(page: PlannedPage) -> Iterator[PlanItem]:
    """Each is about its note's subject, which becomes its entity."""
    if not _SIGNS.search(page.markdown):
        return
    parts = frontmatter.split(page.markdown)
    title = _("Observations: %(note)s") % {"note": page.title}
    facts = Collection(page.source, grammar.derive_slug(f"{page.slug}-observations"), title)
    found = filter(None, map(_OBSERVATION.fullmatch, _list_items(parts.body)))
    for number, observation in enumerate(found, 1):
        category, text = observation["category"].strip(), labels.plain(_TAG.sub("", observation["text"]))
        source = None if _PERSON.search(parts.yaml) else sensitive.source_for_statement(text)
        yield facts.undated_memory(
            _("%(path)s, item %(number)d") % {"path": page.origin, "number": number},
            text if category.lower() in _PLAIN_CATEGORIES else labels.join([category, text]),
            entity=page.title,
            headings=[category, source or ""],
            remark=sensitive.remark_for(source) if source else "",
        )


def _list_items(body: str) -> Iterator[str]:
    """The text of each list item that is not in code or in a comment."""
    tokens = _PARSER.parse("\n".join(line.visible for line in scan(body)).replace("\xa0", " "))
    for item, inline in zip(tokens, tokens[2:], strict=False):
        if item.type == "list_item_open" and inline.type == "inline":
            yield unwrapped(inline.content)
