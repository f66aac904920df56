"""Links between pages. A link is reported only when both of its ends are in sight."""

from django.db.models import QuerySet

from contexts.access import Access
from contexts.arguments import one_page_of
from contexts.names import clean_name
from contexts.pages import grammar
from contexts.pages.lookup import PageName, page_id, require_page, visible_pages
from contexts.pages.models import Link, Page
from contexts.pages.writing import Draft, PageWritten
from contexts.results import Listing, Result, Seen, Unsent


class Linked(Result):
    source: str
    slug: str
    title: str
    seen: Unsent[Seen]


class Links(Listing):
    links: list[Linked]
    seen: Unsent[Seen]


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
