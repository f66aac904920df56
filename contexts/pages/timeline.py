from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Invalid
from contexts.access import Access
from contexts.arguments import one_page_of, require_text
from contexts.changes.commit import RETRY_WINDOW
from contexts.names import clean_name, grammar_refusals
from contexts.pages import grammar
from contexts.pages.lookup import page_id, require_page
from contexts.pages.models import TimelineEntry
from contexts.pages.text import read
from contexts.pages.writing import Draft, PageWritten
from contexts.results import Listing, Result, Seen, Unsent


class EntryWritten(PageWritten):
    id: str


class Event(Result):
    id: str
    date: str
    title: str
    detail: str
    source: str
    slug: str
    seen: Unsent[Seen]


class Timeline(Listing):
    entries: list[Event]


def add_timeline_entry(
    access: Access, *, source: str, slug: str, date: str, title: str, detail: str = ""
) -> EntryWritten:
    require_text(title, name="title")
    require_text(detail, name="detail", may_be_blank=True)
    draft = Draft.open(access, page_id(source, slug))
    with grammar_refusals():
        markdown = grammar.add_timeline_entry(draft.text, date=date, title=title, detail=detail)
    earlier = {entry.id for entry in read(draft.text).timeline}
    added = next(entry for entry in read(markdown).timeline if entry.id not in earlier)
    retried = TimelineEntry.objects.filter(
        page=draft.page,
        date=added.date,
        title=added.title,
        detail=added.detail,
        author=access.author,
        stated_at__gt=timezone.now() - RETRY_WINDOW,
    ).first()
    if retried:
        standing = draft.save(draft.text, action="add_timeline_entry")
        return EntryWritten(**dict(standing) | {"status": "duplicate"}, id=retried.public_id)
    return EntryWritten(**dict(draft.save(markdown, action="add_timeline_entry")), id=f"{draft.item}#{added.id}")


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
