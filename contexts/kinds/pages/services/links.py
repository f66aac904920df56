"""Adding and removing links between pages."""

from contexts import grammar
from contexts.core.access import Access
from contexts.core.names import clean_name
from contexts.kinds.pages.names import PageName, page_id
from contexts.kinds.pages.services.pages import Draft, PageWritten
from contexts.kinds.pages.visibility import require_page


def add_link(access: Access, *, from_: PageName, to: PageName) -> PageWritten:
    draft = Draft.open(access, page_id(from_.source, from_.slug))
    target = require_page(access, page_id(to.source, to.slug))
    return draft.change(lambda text: grammar.add_link(text, target.source, target.slug), action="add_link")


def remove_link(access: Access, *, from_: PageName, to: PageName) -> PageWritten:
    draft = Draft.open(access, page_id(from_.source, from_.slug))
    source, slug = clean_name(to.source), clean_name(to.slug)
    return draft.change(
        lambda text: grammar.remove_link(text, source, slug, own_source=draft.source), action="remove_link"
    )
