"""Giving a page another name or source. It keeps its identity, and links to it follow in the same commit."""

from dataclasses import replace

from django.utils.translation import gettext as _

from accounts.errors import Conflict
from accounts.models import User
from contexts import grammar
from contexts.changes.services.commit import commit
from contexts.core.access import Access
from contexts.core.names import grammar_refusals
from contexts.kinds.pages.kind import page_state
from contexts.kinds.pages.models import Link, TimelineEntry
from contexts.kinds.pages.services.pages import Draft
from contexts.kinds.pages.text import read
from contexts.kinds.pages.visibility import no_such_page, visible_pages

MOVE_PAGE = "move_page"


def move_page(access: Access, *, item: str, to: str) -> int:
    """Returns the number of other pages whose links were changed."""
    access.require_owner()
    old, new = Draft.open(access, item), Draft.open(access, to)
    if old.page is None:
        raise no_such_page(item)
    if to == item:
        return 0
    if new.page is not None:
        raise Conflict(_("There is already a page “%(page)s”. Choose another name.") % {"page": to})
    if old.page.moderated:
        raise Conflict(_("A moderator has hidden this page, so it keeps its name until it is reinstated."))

    origins = Link.objects.filter(owner=access.owner, target=item).values("page")
    linking = [Draft(access, page.public_id, page) for page in visible_pages(access).filter(pk__in=origins)]
    linking = [draft for draft in linking if draft.item != item]
    with grammar_refusals():
        text = old.text if new.source == old.source else _with_full_links(old.text, old.source)
        state = page_state(_relinked(text, item, to, new.source), old.page.files)
        edits = [
            replace(old.edit_to_state(state), item=to, source=new.source, moved_from=item),
            *(draft.edit_to(_relinked(draft.text, item, to, draft.source)) for draft in linking),
        ]
    entries = list(old.page.timelineentry_set.all())
    commit(access, edits, action=MOVE_PAGE)
    _keep_authors(access.owner, entries, to)
    return len(linking)


def _relinked(text: str, item: str, to: str, own_source: str) -> str:
    old, new = item.partition("/")[::2], to.partition("/")[::2]
    return grammar.rewrite_links(text, old, new, own_source=own_source)


def _with_full_links(text: str, source: str) -> str:
    """A bare `[[slug]]` means a page of the same source, so it must name that source before leaving it."""
    for link in read(text).links:
        if link.source is None:
            text = grammar.rewrite_links(text, ("", link.slug), (source, link.slug), own_source="")
    return text


def _keep_authors(owner: User, earlier: list[TimelineEntry], item: str) -> None:
    by_id = {f"{item}#{entry.short_id}": entry for entry in earlier}
    rows = list(TimelineEntry.objects.filter(owner=owner, public_id__in=by_id))
    for row in rows:
        row.author_id, row.stated_at = by_id[row.public_id].author_id, by_id[row.public_id].stated_at
    TimelineEntry.objects.bulk_update(rows, ["author", "stated_at"], batch_size=1000)
