"""Bringing back a page from the trash, or one of its versions."""

from dataclasses import replace

from contexts.changes.services.commit import commit
from contexts.core.access import Access
from contexts.core.kind import Edit, State
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.names import free_name, page_id
from contexts.kinds.pages.selectors.history import page_with_history, state_at
from contexts.kinds.pages.services.pages import Draft, PageWritten
from contexts.kinds.pages.visibility import no_such_page

RESTORE_PAGE = "restore_page"


def revert_version(access: Access, *, source: str, slug: str, hash: str) -> PageWritten:
    draft = Draft.open(access, page_id(source, slug))
    page = page_with_history(access, draft.item)
    return _save(draft, page, state_at(access, page, hash), action="revert_version")


def restore_page(access: Access, *, source: str, slug: str) -> PageWritten:
    draft = Draft.open(access, page_id(source, slug))
    page = page_with_history(access, draft.item)
    return _save(draft, page, PAGE.state_of(page), action=RESTORE_PAGE)


def restore_from_trash(access: Access, *, item: str, identity: str) -> str:
    """Restore one of several pages that have had this name. Returns its name, which is numbered if that is taken."""
    access.require_owner()
    Draft.open(access, item)
    page = access.visible(Page.with_deleted.filter(identity=identity, public_id=item)).first()
    if page is None:
        raise no_such_page(item)
    if page.deleted_at is None:
        return item
    name = free_name(access.owner, item)
    edit = Edit(PAGE, name, page.source, None, PAGE.state_of(page), identity=identity)
    commit(access, [edit], action=RESTORE_PAGE)
    return name


def _save(draft: Draft, page: Page, state: State, *, action: str) -> PageWritten:
    return draft.commit(replace(draft.edit_to_state(state), identity=page.identity), action=action)
