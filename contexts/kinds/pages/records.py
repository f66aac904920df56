"""Keeps the rows of a page's facts and timeline entries equal to what its text says."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Actor
from contexts import grammar
from contexts.core.access import Tier
from contexts.core.projects import project_name
from contexts.core.sql_cache import compiled
from contexts.core.sql_cache.save import insert, save
from contexts.kinds.pages.deduplication import AUTHORED_FIELDS, claim_and_slot, subject_of
from contexts.kinds.pages.models import Fact, Page, Record, TimelineEntry
from contexts.kinds.pages.text import expiry_of

RecordT = TypeVar("RecordT", bound=Record)


def sync_facts(
    page: Page, facts: Iterable[grammar.Fact], *, replacing: Collection[str] | None, author: Actor | None
) -> list[Fact]:
    """Put these facts in place of the rows with the ids `replacing`, or of all the page's rows.

    There is no author when reindexing, and then every row keeps its own.
    """
    stored = _stored_rows(Fact, page, replacing)
    rows = []
    for fact in facts:
        row = _fact_row(page, fact, author)
        # A key's past value takes over from the row whose id its successor kept.
        earlier = stored.get(row.public_id) or stored.get(f"{page.public_id}#{fact.was}")
        if earlier and (author is None or earlier.statement == row.statement):
            row.since = fact.since or earlier.since
            if author is None or all(getattr(earlier, name) == getattr(row, name) for name in AUTHORED_FIELDS):
                row.author_id, row.stated_at = earlier.author_id, earlier.stated_at
        rows.append(row)
    _write(rows, stored)
    return rows


def sync_timeline(
    page: Page, entries: Iterable[grammar.TimelineEntry], *, replacing: Collection[str] | None, author: Actor | None
) -> list[TimelineEntry]:
    stored = _stored_rows(TimelineEntry, page, replacing)
    rows = []
    for entry in entries:
        row = TimelineEntry(date=entry.date, title=entry.title, detail=entry.detail)
        _place(row, page, entry.id, author)
        if earlier := stored.get(row.public_id):
            row.author_id, row.stated_at = earlier.author_id, earlier.stated_at
        rows.append(row)
    _write(rows, stored)
    return rows


def _fact_row(page: Page, fact: grammar.Fact, author: Actor | None) -> Fact:
    claim, slot = claim_and_slot(page.owner, fact)
    row = Fact(
        entity=fact.entity,
        statement=fact.statement,
        key=fact.key,
        quote=fact.quote,
        confidence=fact.confidence,
        valid_until=fact.valid_until or "",
        expires_at=None if fact.ended else expiry_of(fact, page.owner.zone),
        since=fact.since or str(timezone.localdate(page.updated_at, page.owner.zone)),
        ended=fact.ended or "",
        always=fact.always,
        topic=fact.topic.lower(),
        project=project_name(fact.only_in_project),
        filed=fact.filed,
        subject=subject_of(page.owner, fact.entity),
        claim=claim,
        slot=slot,
    )
    _place(row, page, fact.id, author)
    if fact.ended:
        row.tier = Tier.PRIVATE
    return row


def _place(row: Record, page: Page, short_id: str, author: Actor | None) -> None:
    row.owner_id, row.page, row.source, row.tier = page.owner_id, page, page.source, page.tier
    row.public_id, row.author, row.stated_at = f"{page.public_id}#{short_id}", author, page.updated_at


def _stored_rows(model: type[RecordT], page: Page, ids: Collection[str] | None) -> dict[str, RecordT]:
    if ids is None:
        rows = _rows_of_page(page, model=model)
    else:
        rows = _rows_with_ids(page.owner_id, list(ids), model=model) if ids else []
    return {row.public_id: row for row in rows if isinstance(row, model)}


@compiled
def _rows_of_page(page: Page, *, model: type[Record]) -> QuerySet[Record]:
    return model._base_manager.filter(page=page)


@compiled
def _rows_with_ids(owner_id: int, ids: list[str], *, model: type[Record]) -> QuerySet[Record]:
    return model._base_manager.filter(owner_id=owner_id, public_id__any=ids)


def _write(rows: list[RecordT], stored: Mapping[str, RecordT]) -> None:
    kept = {row.public_id for row in rows}
    if gone := [row for id, row in stored.items() if id not in kept]:
        type(gone[0])._base_manager.filter(pk__in=[row.pk for row in gone]).delete()
    for row in rows:
        if earlier := stored.get(row.public_id):
            row.pk = earlier.pk
            if any(getattr(row, field.attname) != getattr(earlier, field.attname) for field in row._meta.fields):
                save(row)
    insert([row for row in rows if row.pk is None])
