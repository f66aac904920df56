"""Going back to a version of a page, and restoring a page from the trash."""

from contexts.core.access import Access
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.selectors.history import page_with_history, state_at
from contexts.kinds.pages.services.pages import Draft, PageWritten


def revert_version(access: Access, *, source: str, slug: str, hash: str) -> PageWritten:
    draft = Draft.open(access, page_id(source, slug))
    return draft.save_state(state_at(page_with_history(access, draft.item), hash), action="revert_version")


def restore_page(access: Access, *, source: str, slug: str) -> PageWritten:
    draft = Draft.open(access, page_id(source, slug))
    return draft.save_state(PAGE.state_of(page_with_history(access, draft.item)), action="restore_page")
