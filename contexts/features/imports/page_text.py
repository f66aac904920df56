"""The Markdown of the pages that an import adds."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from contexts import grammar
from contexts.features.imports import wikilinks
from contexts.features.imports.models import ImportItem
from contexts.grammar.lines import escape
from contexts.kinds.pages.text import read_head


def linked_page(row: ImportItem, addresses: Mapping[str, str]) -> str:
    """The page, with its links leading to where the other files of the upload have landed."""
    markdown: str = row.content["markdown"]
    pages, files = (
        {target: addresses[origin] for target, origin in row.content[field].items() if origin in addresses}
        for field in ("links", "attachments")
    )
    if not pages and not files:
        return markdown

    def replacement(link: wikilinks.Link) -> str:
        if link.target in pages:
            return wikilinks.to_page(link, pages[link.target], own_source=row.address.partition("/")[0])
        return wikilinks.to_file(link, files[link.target]) if link.target in files else link.written

    markdown = wikilinks.rewrite(markdown, replacement)
    if not files:
        return markdown
    return grammar.set_field(markdown, "files", list(dict.fromkeys([*read_head(markdown).files, *files.values()])))


def gathered_page(rows: Sequence[ImportItem], *, keys: Mapping[int, str]) -> str:
    """A private page of facts and timeline entries. Facts stand under the date on which they were noted."""
    facts = sorted((row for row in rows if row.kind == ImportItem.Kind.FACT), key=_noted)
    entries = [row for row in rows if row.kind == ImportItem.Kind.ENTRY]
    blocks = ["## Facts\n"] if facts else []
    for noted, of_the_day in groupby(facts, key=_noted):
        heading = f"### {escape(noted)}\n" if noted else ""
        blocks.append(heading + "".join(_fact_lines(row, keys.get(row.pk, "")) for row in of_the_day))
    if entries:
        blocks.append("## Timeline\n" + "".join(map(_entry_line, entries)))
    return grammar.new_page(title=rows[0].content["page_title"], body="\n".join(blocks))


def _noted(row: ImportItem) -> str:
    return str(row.content["noted"])


def _fact_lines(row: ImportItem, key: str) -> str:
    entity, valid_until = row.content["entity"], row.content["valid_until"]
    fact = grammar.Fact(id=grammar.new_fact_id(), statement=row.title, entity=entity, key=key, valid_until=valid_until)
    # Written alone, because adding to a growing page would read that page again for every fact.
    return _below_its_heading(grammar.add_fact("", fact))


def _entry_line(row: ImportItem) -> str:
    date, detail = row.content["date"], row.content["detail"]
    return _below_its_heading(grammar.add_timeline_entry("", date=date, title=row.title, detail=detail))


def _below_its_heading(page: str) -> str:
    return page.partition("\n")[2]
