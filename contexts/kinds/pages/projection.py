"""Saves a page with all that is read from its text, doing work in step with what changed."""

from collections.abc import Callable, Mapping
from datetime import datetime

from django.db.models import QuerySet

from accounts.models import Actor
from contexts import grammar
from contexts.core.access import Tier
from contexts.core.sql_cache import compiled
from contexts.core.sql_cache.save import insert, save
from contexts.core.tokens import count_tokens
from contexts.core.vector import Vector
from contexts.kinds.pages.models import Fact, Link, Page, TimelineEntry
from contexts.kinds.pages.records import sync_facts, sync_timeline
from contexts.kinds.pages.search_entries import fact_entry, prose_entries, timeline_entry
from contexts.kinds.pages.text import hash_of, read
from contexts.search.index import Entry, drop_item, index_item

# Says whether moderators have hidden a page that has this text.
Screen = Callable[[Page, grammar.Document], bool]

_screens: list[Screen] = []


def screen_pages(screen: Screen) -> None:
    """Let the app that knows of moderation decide `Page.moderated`. Call it from `ready`."""
    _screens.append(screen)


def update_projections(
    page: Page, *, author: Actor | None, vectors: Mapping[str, Vector] | None = None, previous: str | None = None
) -> None:
    """Save the page with everything that follows from `page.markdown`.

    `previous` is the text that it was last saved with. Without it, every stored row is checked.
    """
    document, old_key, is_new = read(page.markdown), page.projection_key, page.pk is None
    _fill_columns(page, document)
    save(page)
    if previous is not None and page.projection_key == old_key:
        _project_changes(page, read(previous), document, author, vectors)
        return
    stored: list[str] | None = [] if is_new else None
    facts = sync_facts(page, document.facts_by_id.values(), replacing=stored, author=author)
    timeline = sync_timeline(page, document.timeline, replacing=stored, author=author)
    if document.links or not is_new:
        _sync_links(page, document)
    entries = [*prose_entries(page, document), *_record_entries(page, facts, timeline)]
    index_item(page.owner_id, page.public_id, source=page.source, tier=page.tier, entries=entries, vectors=vectors)


def rebuild_projections(page: Page) -> None:
    """Check every stored row, keeping who wrote it and when."""
    update_projections(page, author=None)


def backdate_facts(page: Page, first_stated: Mapping[str, datetime]) -> None:
    """Give these facts, by their short ids, an earlier date than their rows have. The page must give them none."""
    days = {f"{page.public_id}#{id}": str(at.astimezone(page.owner.zone).date()) for id, at in first_stated.items()}
    rows = Fact.with_past.filter(owner_id=page.owner_id, public_id__in=days)
    facts = [fact for fact in rows if days[fact.public_id] < fact.since]
    for fact in facts:
        fact.since = days[fact.public_id]
        save(fact)
    entries, ids = _record_entries(page, facts, []), [fact.public_id for fact in facts]
    index_item(page.owner_id, page.public_id, source=page.source, tier=page.tier, entries=entries, replacing=ids)


def delete_projections(page: Page) -> None:
    for model in (Fact, TimelineEntry, Link):
        model._base_manager.filter(page=page).delete()
    drop_item(page.owner_id, page.public_id)
    page.projection_key = ""
    Page.with_deleted.filter(pk=page.pk).update(projection_key="")


def _fill_columns(page: Page, document: grammar.Document) -> None:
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
    page.projection_key = hash_of(f"{page.public_id}\n{page.tier}\n{page.title}")


def _project_changes(
    page: Page, old: grammar.Document, new: grammar.Document, author: Actor | None, vectors: Mapping[str, Vector] | None
) -> None:
    gone_facts, new_facts = grammar.changed_facts(old, new)
    fact_ids = [f"{page.public_id}#{fact.id}" for fact in gone_facts]
    facts = sync_facts(page, new_facts, replacing=fact_ids, author=author)

    old_timeline, new_timeline = ({entry.id: entry for entry in document.timeline} for document in (old, new))
    entry_ids = [f"{page.public_id}#{id}" for id in old_timeline if id not in new_timeline]
    added = [entry for id, entry in new_timeline.items() if id not in old_timeline]
    timeline = sync_timeline(page, added, replacing=entry_ids, author=author)

    if old.links != new.links:
        _sync_links(page, new)
    entries, replacing = _record_entries(page, facts, timeline), [*fact_ids, *entry_ids]
    if (old.sections, old.tags, old.comments) != (new.sections, new.tags, new.comments):
        entries, replacing = [*prose_entries(page, new), *entries], [page.public_id, *replacing]
    index_item(
        page.owner_id,
        page.public_id,
        source=page.source,
        tier=page.tier,
        entries=entries,
        vectors=vectors,
        replacing=replacing,
    )


def _record_entries(page: Page, facts: list[Fact], timeline: list[TimelineEntry]) -> list[Entry]:
    return [*(fact_entry(page, fact) for fact in facts), *(timeline_entry(page, entry) for entry in timeline)]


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


def _sync_links(page: Page, document: grammar.Document) -> None:
    targets = list(dict.fromkeys(f"{link.source or page.source}/{link.slug}" for link in document.links))
    if _stored_targets(page) != targets:
        Link.objects.filter(page=page).delete()
        insert([Link(owner_id=page.owner_id, page=page, target=target) for target in targets])


@compiled
def _stored_targets(page: Page) -> QuerySet[Link, str]:
    return Link.objects.filter(page=page).order_by("pk").values_list("target", flat=True)
