from contexts import grammar
from contexts.core.access import Access
from contexts.core.arguments import require_line
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.services.pages import Draft, PageWritten


def add_tag(access: Access, *, source: str, slug: str, tag: str) -> PageWritten:
    require_line(tag, name="tag", most=100)
    return Draft.open(access, page_id(source, slug)).change(lambda text: grammar.add_tag(text, tag), action="add_tag")


def remove_tag(access: Access, *, source: str, slug: str, tag: str) -> PageWritten:
    draft = Draft.open(access, page_id(source, slug))
    return draft.change(lambda text: grammar.remove_tag(text, tag), action="remove_tag")
