"""What search finds of a page. Whatever the cleaned form leaves out is indexed apart, as private."""

from collections.abc import Iterator
from datetime import date, datetime, time

from contexts import grammar
from contexts.kinds.pages.models import Fact, Page, TimelineEntry
from contexts.search.index import Entry


def prose_entries(page: Page, document: grammar.Document) -> Iterator[Entry]:
    for headings, text in document.sections or [((), "")]:
        heading = " › ".join(heading for heading in headings if heading != page.title)
        yield Entry(id=page.public_id, kind="page", text=text, title=page.title, heading=heading)
    for aside in filter(None, (", ".join(document.tags), *document.comments)):
        yield Entry(id=page.public_id, kind="page", text=aside, title=page.title, private=True)


def fact_entry(page: Page, fact: Fact) -> Entry:
    return Entry(
        id=fact.public_id,
        kind="fact",
        text=fact_text(fact),
        title=page.title,
        heading=fact.key,
        occurred_at=_first_noon(page, fact.since),
        expires_at=fact.expires_at,
        past=bool(fact.ended),
        project=fact.project,
        has_entity=bool(fact.entity.strip()),
    )


def fact_text(fact: Fact | grammar.Fact) -> str:
    entity, statement = fact.entity.strip(), fact.statement.strip()
    return f"{entity}: {statement}" if entity else statement


def timeline_entry(page: Page, entry: TimelineEntry) -> Entry:
    return Entry(
        id=entry.public_id,
        kind="timeline",
        text=" | ".join(filter(None, (entry.date, entry.title, entry.detail))),
        title=page.title,
        occurred_at=_first_noon(page, entry.date),
    )


def _first_noon(page: Page, period: str) -> datetime:
    return datetime.combine(date.fromisoformat(f"{period}-01-01"[:10]), time(12), page.owner.zone)
