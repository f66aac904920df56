"""A page's prose, to be read. Its title, facts and timeline are shown apart."""

import re
from datetime import date

from django.utils.formats import date_format
from django.utils.safestring import SafeString

from contexts import grammar
from contexts.core.access import Access
from contexts.core.markdown import MediaResolver, Target, render_markdown
from contexts.grammar.facts import find_facts, past_fact_lines
from contexts.grammar.lines import Part, scan
from contexts.grammar.timeline import find_entries
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.visibility import visible_pages

_LINK = re.compile(r"!?\[\[?(?:[^\[\]|]*\|)?([^\[\]]*)\]\]?(?:\([^()]*\))?")
_MARKS = re.compile(r"^\s*(?:[-*+>]|\d+\.)\s+|\*\*|[`|]", re.MULTILINE)


def without_markup(markdown: str) -> str:
    """Good enough for a one-line glimpse of a page, and far cheaper than rendering fifty of them."""
    return " ".join(_MARKS.sub("", _LINK.sub(r"\1", markdown)).split())


def rough_date(text: str) -> str:
    """A date that may lack its day or its month, as the reader's language writes it."""
    if "-" not in text:
        return text
    has_day = text.count("-") == 2
    return date_format(date.fromisoformat(f"{text}-01"[:10]), "DATE_FORMAT" if has_day else "YEAR_MONTH_FORMAT")


def prose_html(
    access: Access,
    document: grammar.Document,
    *,
    source: str,
    resolve_media: MediaResolver = lambda file_id: f"/media/{file_id}",
    top_heading: int = 2,
) -> SafeString:
    linked = [f"{link.source or source}/{link.slug}" for link in document.links]
    titles = dict(visible_pages(access).filter(public_id__in=linked).values_list("public_id", "title"))

    def resolve(written: str) -> Target | None:
        named, _slash, slug = written.rpartition("/")
        item = f"{grammar.derive_slug(named or source)}/{grammar.derive_slug(slug)}"
        return Target(PAGE.path(item, root=access.page_root), titles[item]) if item in titles else None

    return render_markdown(
        prose_text(document),
        resolve_link=resolve,
        resolve_media=resolve_media,
        top_heading=top_heading,
    )


def prose_text(document: grammar.Document) -> str:
    lines = scan(document.body)
    records = {index for block in find_facts(lines) for index in block.span}
    records |= past_fact_lines(lines) | find_entries(lines).keys()
    kept = [line for index, line in enumerate(lines) if index not in records and not line.is_only_comment]
    parts_with_text = {Part.PROSE, *(line.part for line in kept if line.visible.strip() and not line.heading)}
    kept = [line for line in kept if line.part in parts_with_text]
    first = next((line for line in kept if line.visible.strip()), None)
    if first and first.heading and first.heading[1] == document.title:
        kept.remove(first)
    return "".join(line.visible + line.ending for line in kept)
