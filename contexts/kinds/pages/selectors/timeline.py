"""Listing timeline entries."""

from django.utils.translation import gettext as _

from accounts.errors import Invalid, NotFound
from contexts.core.access import Access
from contexts.core.arguments import one_page_of
from contexts.core.names import clean_name
from contexts.core.results import Internal, Listing, Result, Seen
from contexts.kinds.pages.models import TimelineEntry
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.visibility import require_page


class Event(Result):
    id: str
    date: str
    title: str
    detail: str
    source: str
    slug: str
    seen: Internal[Seen]


class Timeline(Listing):
    entries: list[Event]


def get_timeline(
    access: Access, *, source: str | None = None, slug: str | None = None, limit: int = 50, cursor: str | None = None
) -> Timeline:
    entries = access.visible(TimelineEntry.objects.order_by("-date", "pk"))
    if source and slug:
        entries = entries.filter(page=require_page(access, page_id(source, slug)))
    elif source:
        entries = entries.filter(source=clean_name(source))
    elif slug:
        raise Invalid(_("“slug” needs its “source”."))
    found, next_cursor = one_page_of(entries, limit=limit, cursor=cursor)
    return Timeline(entries=[_event(entry) for entry in found], next_cursor=next_cursor)


def require_entry(access: Access, id: str) -> TimelineEntry:
    entry = access.visible(TimelineEntry.objects.filter(public_id=id)).first()
    if entry is None:
        raise NotFound(_("That event has been changed or removed."))
    return entry


def _event(entry: TimelineEntry) -> Event:
    return Event(
        id=entry.public_id,
        date=entry.date,
        title=entry.title,
        detail=entry.detail,
        source=entry.source,
        slug=entry.slug,
        seen=Seen(entry.public_id),
    )
