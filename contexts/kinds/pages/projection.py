"""Writes all that is read from a page's text, touching only the rows that differ."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, datetime, time
from typing import TypeVar

from django.db.models import QuerySet

from accounts.models import Actor
from contexts import grammar
from contexts.core.access import Tier
from contexts.core.sql_cache import compiled
from contexts.core.sql_cache.save import insert, save
from contexts.core.tokens import count_tokens
from contexts.core.vector import Vector
from contexts.kinds.pages.deduplication import claim_of, digest_of, slot_of, subject_of
from contexts.kinds.pages.models import Fact, Link, Page, Record, TimelineEntry
from contexts.kinds.pages.text import expiry_of, hash_of, read
from contexts.search.index import Entry, drop_item, index_item

ParsedT = TypeVar("ParsedT", grammar.Fact, grammar.TimelineEntry)
RecordT = TypeVar("RecordT", bound=Record)

# Says whether moderators have hidden a page that has this text.
Screen = Callable[[Page, grammar.Document], bool]

_screens: list[Screen] = []


def screen_pages(screen: Screen) -> None:
    """Let the app that knows of moderation decide `Page.moderated`. Call it from `ready`."""
    _screens.append(screen)


def project(page: Page, *, author: Actor | None, vectors: Mapping[str, Vector] | None = None) -> None:
    """Save the page with everything that follows from `page.markdown`."""
    document = read(page.markdown)
    page.slug = page.public_id.partition("/")[2]
    page.hash = hash_of(page.markdown)
    tier = Tier.named(document.tier)
    if page.moderated or tier < Tier.PRIVATE:
        page.moderated = any(screen(page, document) for screen in _screens)
    page.tier = Tier.PRIVATE if page.moderated else tier
    page.type = document.type
    page.title = document.title or page.slug
    page.tags = list(document.tags)
    page.pinned = document.pinned
    page.prose = _prose(document)
    page.prose_tokens = count_tokens(page.prose)
    had_rows = page.pk is not None
    save(page)
    if had_rows or document.facts:
        _sync_records(Fact, page, document.facts, _fact_row, author)
    if had_rows or document.timeline:
        _sync_records(TimelineEntry, page, document.timeline, _entry_row, author)
    if had_rows or document.links:
        _sync_links(page, document)
    entries = _entries(page, document)
    index_item(page.owner_id, page.public_id, source=page.source, tier=page.tier, entries=entries, vectors=vectors)


def reproject(page: Page) -> None:
    """Trust none of the stored rows: write each afresh, keeping only who wrote it and when."""
    project(page, author=None)
    document = read(page.markdown)
    _rewrite_records(Fact, page, document.facts, _fact_row)
    _rewrite_records(TimelineEntry, page, document.timeline, _entry_row)


def unproject(page: Page) -> None:
    for model in (Fact, TimelineEntry, Link):
        model._base_manager.filter(page=page).delete()
    drop_item(page.owner_id, page.public_id)


def _prose(document: grammar.Document) -> str:
    """Headings become bold lines, so that the text can sit under the headings of a briefing."""
    paragraphs = []
    # A heading that gave the title but does not open the page still parts what is above it from what is below.
    opening = document.sections[0].headings if document.sections else ()
    implied = document.title if document.title in opening else None
    for section in document.sections:
        if headings := [heading for heading in section.headings if heading != implied]:
            paragraphs.append(f"**{' › '.join(headings)}**")
        paragraphs.append(section.text)
    return "\n".join(paragraphs)


def _sync_records(
    model: type[RecordT],
    page: Page,
    parsed: Sequence[ParsedT],
    make: Callable[[Page, ParsedT], RecordT],
    author: Actor | None,
) -> None:
    wanted = {digest_of(record): record for record in parsed}
    stored = _stored_records(page, model=model)
    if gone := [pk for pk, digest, _tier in stored if wanted.pop(digest, None) is None]:
        model._base_manager.filter(page=page, pk__in=gone).delete()
    if any(tier != page.tier for _pk, _digest, tier in stored):
        model._base_manager.filter(page=page).update(tier=page.tier)
    insert([_placed(make(page, record), page, record, author) for record in wanted.values()])


@compiled
def _stored_records(page: Page, *, model: type[Record]) -> QuerySet[Record, tuple[int, str, int]]:
    return model._base_manager.filter(page=page).values_list("pk", "digest", "tier")


def _rewrite_records(
    model: type[RecordT], page: Page, parsed: Sequence[ParsedT], make: Callable[[Page, ParsedT], RecordT]
) -> None:
    kept = {"id", "owner", "public_id", "author", "stated_at"}
    model._base_manager.bulk_create(
        [_placed(make(page, record), page, record, None) for record in parsed],
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["owner", "public_id"],
        update_fields=[field.name for field in model._meta.fields if field.name not in kept],
    )


def _placed(row: RecordT, page: Page, record: ParsedT, author: Actor | None) -> RecordT:
    row.owner_id, row.page, row.source, row.tier = page.owner_id, page, page.source, page.tier
    row.public_id, row.digest = f"{page.public_id}#{record.id}", digest_of(record)
    row.author, row.stated_at = author, page.updated_at
    return row


def _fact_row(page: Page, fact: grammar.Fact) -> Fact:
    subject = subject_of(page.owner, fact.entity)
    return Fact(
        entity=fact.entity,
        statement=fact.statement,
        key=fact.key,
        quote=fact.quote,
        confidence=fact.confidence,
        valid_until=fact.valid_until or "",
        expires_at=expiry_of(fact, page.owner.zone),
        subject=subject,
        claim=claim_of(subject, fact.statement),
        slot=slot_of(subject, fact.key),
    )


def _entry_row(page: Page, entry: grammar.TimelineEntry) -> TimelineEntry:
    return TimelineEntry(date=entry.date, title=entry.title, detail=entry.detail)


def _sync_links(page: Page, document: grammar.Document) -> None:
    targets = list(dict.fromkeys(f"{link.source or page.source}/{link.slug}" for link in document.links))
    if _stored_targets(page) != targets:
        Link.objects.filter(page=page).delete()
        insert([Link(owner_id=page.owner_id, page=page, target=target) for target in targets])


@compiled
def _stored_targets(page: Page) -> QuerySet[Link, str]:
    return Link.objects.filter(page=page).order_by("pk").values_list("target", flat=True)


def _entries(page: Page, document: grammar.Document) -> Iterator[Entry]:
    """What search finds. Whatever the cleaned form leaves out is indexed apart, as private."""
    item, title, zone = page.public_id, page.title, page.owner.zone
    for headings, text in document.sections or [((), "")]:
        heading = " › ".join(heading for heading in headings if heading != title)
        yield Entry(id=item, kind="page", text=text, title=title, heading=heading)
    for aside in filter(None, (", ".join(document.tags), *document.comments)):
        yield Entry(id=item, kind="page", text=aside, title=title, private=True)
    for fact in document.facts:
        yield Entry(
            id=f"{item}#{fact.id}",
            kind="fact",
            text=f"{fact.entity}: {fact.statement}" if fact.entity else fact.statement,
            title=title,
            heading=fact.key,
            expires_at=expiry_of(fact, zone),
        )
    for entry in document.timeline:
        yield Entry(
            id=f"{item}#{entry.id}",
            kind="timeline",
            text=" | ".join(filter(None, (entry.date, entry.title, entry.detail))),
            title=title,
            occurred_at=datetime.combine(date.fromisoformat(f"{entry.date}-01-01"[:10]), time(12), zone),
        )
