from contexts.access import Access
from contexts.arguments import one_page_of, require_line
from contexts.pages import grammar
from contexts.pages.lookup import page_id, require_page, tags_shown
from contexts.pages.writing import Draft, PageWritten
from contexts.results import Listing, Seen, Unsent


class Tags(Listing):
    tags: list[str]
    seen: Unsent[Seen]


def add_tag(access: Access, *, source: str, slug: str, tag: str) -> PageWritten:
    require_line(tag, name="tag", most=100)
    return Draft.open(access, page_id(source, slug)).change(lambda text: grammar.add_tag(text, tag), action="add_tag")


def remove_tag(access: Access, *, source: str, slug: str, tag: str) -> PageWritten:
    draft = Draft.open(access, page_id(source, slug))
    return draft.change(lambda text: grammar.remove_tag(text, tag), action="remove_tag")


def get_tags(access: Access, *, source: str, slug: str, limit: int = 200, cursor: str | None = None) -> Tags:
    page = require_page(access, page_id(source, slug))
    tags, next_cursor = one_page_of(tags_shown(access, page), limit=limit, cursor=cursor)
    return Tags(tags=tags, next_cursor=next_cursor, seen=Seen(page.public_id, page.hash))
