"""Giving a page another name or source. It is one commit: the old page goes, the new one comes, links follow."""

from django.utils.translation import gettext as _

from accounts.errors import Conflict
from accounts.models import User
from contexts import grammar
from contexts.changes.models import Change
from contexts.changes.services.commit import commit
from contexts.core.access import Access
from contexts.core.names import grammar_refusals
from contexts.kinds.pages.kind import page_state
from contexts.kinds.pages.models import Fact, Link, TimelineEntry
from contexts.kinds.pages.records import RecordT
from contexts.kinds.pages.selectors.moves import MOVE_PAGE
from contexts.kinds.pages.services.pages import Draft
from contexts.kinds.pages.text import read
from contexts.kinds.pages.visibility import no_such_page, visible_pages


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
        edits = [
            new.edit_to_state(page_state(_relinked(text, item, to, new.source), old.page.files)),
            old.edit_to_state(None),
            *(draft.edit_to(_relinked(draft.text, item, to, draft.source)) for draft in linking),
        ]
    # Whoever may write to a source may read its history, so earlier versions never cross into another.
    if new.source == old.source:
        Change.objects.applied().filter(owner=access.owner, item=item).exclude(action=MOVE_PAGE).update(item=to)
    facts, entries = list(Fact.with_past.filter(page=old.page)), list(old.page.timelineentry_set.all())
    commit(access, edits, action=MOVE_PAGE)
    _keep_authors(access.owner, Fact, facts, to)
    _keep_authors(access.owner, TimelineEntry, entries, to)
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


def _keep_authors(owner: User, model: type[RecordT], earlier: list[RecordT], item: str) -> None:
    by_id = {f"{item}#{record.short_id}": record for record in earlier}
    rows = list(model._base_manager.filter(owner=owner, public_id__in=by_id))
    for row in rows:
        row.author_id, row.stated_at = by_id[row.public_id].author_id, by_id[row.public_id].stated_at
    model._base_manager.bulk_update(rows, ["author", "stated_at"], batch_size=1000)
