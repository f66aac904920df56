"""`fetch`, for a page, a fact or a timeline entry."""

from typing import Any

from contexts.core.access import Access, Tier
from contexts.core.kind import kind_named, no_such_item
from contexts.core.results import Fetched, Seen
from contexts.kinds.pages.models import Page, TimelineEntry
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.visibility import find_page, quote_shown, shown_to, visible_facts


def fetch_page_or_record(access: Access, id: str) -> Fetched:
    name, _, record = id.partition("#")
    source, _, slug = name.partition("/")
    page = find_page(access, page_id(source, slug))
    if page is not None and not record:
        shown = shown_to(access, page)
        about = {"kind": "page", "type": page.type, "hash": shown.hash}
        return _fetched(access, page, page.public_id, shown.markdown, about)
    if page is not None:
        full_id = f"{page.public_id}#{record}"
        if fact := visible_facts(access, include_past=True, any_project=True).filter(public_id=full_id).first():
            details = {
                "kind": "fact",
                "entity": fact.entity or access.owner.handle,
                "key": fact.key or None,
                "confidence": fact.confidence,
                "valid_until": fact.valid_until or None,
                "expired": fact.is_expired,
                "since": fact.since,
                "ended": fact.ended or None,
                "always": fact.always,
                "project": fact.project or None,
                "quote": quote_shown(access, fact) or None,
            }
            text = f"{fact.statement} (past: ended {fact.ended})" if fact.ended else fact.statement
            return _fetched(access, page, full_id, text, details)
        if entry := access.visible(TimelineEntry.objects.filter(public_id=full_id)).first():
            text = " | ".join(filter(None, (entry.date, entry.title, entry.detail)))
            return _fetched(access, page, full_id, text, {"kind": "timeline", "date": entry.date})
    raise no_such_item(id)


def _fetched(access: Access, page: Page, id: str, text: str, details: dict[str, Any]) -> Fetched:
    return Fetched(
        id=id,
        title=page.title,
        text=text,
        url=kind_named("page").url(access, page.public_id),
        metadata={"source": page.source, "slug": page.slug, "visibility": Tier(page.tier).slug, **details},
        seen=Seen(id, page.hash),
    )
