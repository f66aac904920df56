"""The Markdown of the pages that an import adds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from contexts import grammar
from contexts.core.access import Tier
from contexts.features.imports import wikilinks
from contexts.features.imports.models import ImportItem
from contexts.grammar.dates import read_date
from contexts.kinds.pages.text import read_head


def linked_page(row: ImportItem, addresses: Mapping[str, str]) -> str:
    """The page, with its links leading to where the other files of the upload have landed."""
    markdown: str = row.content["markdown"]
    if row.content.get("offered_tier") and row.tier == Tier.PRIVATE:
        markdown = grammar.set_field(markdown, "visibility", "private")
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
    """A private page of facts, past facts and timeline entries."""
    sections: dict[str, str] = defaultdict(str)
    for row in rows:
        # Each is written on an empty page, because adding to a growing one would read it again for every fact.
        alone = _entry(row) if row.kind == ImportItem.Kind.ENTRY else _fact(row, keys.get(row.pk, ""))
        heading, _newline, lines = alone.partition("\n")
        sections[heading] += lines
    body = "\n".join(f"{heading}\n{lines}" for heading, lines in sorted(sections.items()))
    return grammar.new_page(title=rows[0].content["page_title"], body=body)


def _fact(row: ImportItem, key: str) -> str:
    content = row.content
    fact = grammar.Fact(
        id=row.fact_id,
        statement=row.title,
        entity=content["entity"],
        key=key,
        # A preview that 0.1.0 made has `noted` instead. With neither, a past fact would date from after its end.
        since=content.get("since") or read_date(content.get("noted", "")) or content.get("ended"),
        ended=content.get("ended"),
        valid_until=content["valid_until"],
    )
    return grammar.add_fact("", fact)


def _entry(row: ImportItem) -> str:
    return grammar.add_timeline_entry("", date=row.content["date"], title=row.title, detail=row.content["detail"])
