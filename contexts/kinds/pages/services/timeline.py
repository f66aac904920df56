from django.utils import timezone

from contexts import grammar
from contexts.changes.services.commit import RETRY_WINDOW
from contexts.core.access import Access
from contexts.core.arguments import require_text
from contexts.core.names import grammar_refusals
from contexts.grammar.timeline import replace_entry, write_entry
from contexts.kinds.pages.models import TimelineEntry
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.selectors.timeline import require_entry
from contexts.kinds.pages.services.pages import Draft, PageWritten
from contexts.kinds.pages.text import read


class EntryWritten(PageWritten):
    id: str


def add_timeline_entry(
    access: Access, *, source: str, slug: str, date: str, title: str, detail: str = ""
) -> EntryWritten:
    require_text(title, name="title")
    require_text(detail, name="detail", may_be_blank=True)
    draft = Draft.open(access, page_id(source, slug))
    before = draft.text if draft.page else ""
    with grammar_refusals():
        markdown = grammar.add_timeline_entry(before, date=date, title=title, detail=detail)
    earlier = {entry.id for entry in read(before).timeline}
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
        unchanged = draft.save(draft.text, action="add_timeline_entry")
        return EntryWritten(**dict(unchanged) | {"status": "duplicate"}, id=retried.public_id)
    return EntryWritten(**dict(draft.save(markdown, action="add_timeline_entry")), id=f"{draft.item}#{added.id}")


def correct_entry(access: Access, *, id: str, date: str, title: str, detail: str) -> None:
    require_text(title, name="title")
    require_text(detail, name="detail", may_be_blank=True)
    with grammar_refusals():
        written = write_entry(date=date, title=title, detail=detail)
    _replace(access, id, written, action="correct_entry")


def remove_entry(access: Access, *, id: str) -> None:
    _replace(access, id, "", action="remove_entry")


def _replace(access: Access, id: str, written: str, *, action: str) -> None:
    entry = require_entry(access, id)
    Draft.open(access, entry.item).change(lambda text: replace_entry(text, entry.short_id, written), action=action)
