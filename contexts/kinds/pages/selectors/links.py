"""Links between pages. A link is reported only when the caller can see both of its ends."""

from django.db.models import QuerySet

from contexts.core.access import Access
from contexts.core.arguments import one_page_of
from contexts.core.results import Internal, Listing, Result, Seen
from contexts.kinds.pages.models import Link, Page
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.visibility import require_page, visible_pages


class Linked(Result):
    source: str
    slug: str
    title: str
    seen: Internal[Seen]


class Links(Listing):
    links: list[Linked]
    seen: Internal[Seen]


def get_links(access: Access, *, source: str, slug: str, limit: int = 100, cursor: str | None = None) -> Links:
    page = require_page(access, page_id(source, slug))
    targets = Link.objects.filter(page=page).values("target")
    return _listed(page, visible_pages(access).filter(public_id__in=targets), limit, cursor)


def get_backlinks(access: Access, *, source: str, slug: str, limit: int = 100, cursor: str | None = None) -> Links:
    page = require_page(access, page_id(source, slug))
    origins = Link.objects.filter(owner=access.owner, target=page.public_id).values("page")
    return _listed(page, visible_pages(access).filter(pk__in=origins), limit, cursor)


def _listed(page: Page, others: QuerySet[Page], limit: int, cursor: str | None) -> Links:
    others = others.only("public_id", "source", "slug", "title", "hash").order_by("source", "slug")
    found, next_cursor = one_page_of(others, limit=limit, cursor=cursor)
    return Links(
        links=[
            Linked(source=other.source, slug=other.slug, title=other.title, seen=Seen(other.public_id, other.hash))
            for other in found
        ],
        next_cursor=next_cursor,
        seen=Seen(page.public_id, page.hash),
    )
