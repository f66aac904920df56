"""Listing a page's tags."""

from contexts.core.access import Access
from contexts.core.arguments import one_page_of
from contexts.core.results import Internal, Listing, Seen
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.visibility import require_page, tags_shown


class Tags(Listing):
    tags: list[str]
    seen: Internal[Seen]


def get_tags(access: Access, *, source: str, slug: str, limit: int = 200, cursor: str | None = None) -> Tags:
    page = require_page(access, page_id(source, slug))
    tags, next_cursor = one_page_of(tags_shown(access, page), limit=limit, cursor=cursor)
    return Tags(tags=tags, next_cursor=next_cursor, seen=Seen(page.public_id, page.hash))
