"""Reading and listing pages."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Length
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Invalid
from contexts.core.access import Access, Tier
from contexts.core.arguments import one_page_of, part_of, require_batch
from contexts.core.names import clean_name
from contexts.core.results import Internal, Listing, Result, Seen
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.names import PageName, page_id
from contexts.kinds.pages.visibility import hash_listed, require_page, shown_to, tags_shown, visible_pages

MOST_SLUGS = 1000


class PageText(Result):
    source: str
    slug: str
    type: str
    title: str
    visibility: str
    frontmatter: dict[str, Any]
    markdown: str
    # Of the whole page, in characters.
    length: int
    hash: str
    seen: Internal[Seen]


class PageSummary(Result):
    source: str
    slug: str
    type: str
    title: str
    visibility: str
    tags: list[str]
    hash: str | None
    # In characters. None for a reader of the cleaned form, who must not learn how much was left out.
    length: int | None
    updated_at: datetime
    seen: Internal[Seen]


class Pages(Listing):
    pages: list[PageSummary]


class Resolution(Result):
    source: str
    slug: str
    exists: bool


class Resolutions(Result):
    slugs: list[Resolution]
    seen: Internal[list[Seen]]


def get_page(access: Access, *, source: str, slug: str, offset: int = 0, length: int | None = None) -> PageText:
    page = require_page(access, page_id(source, slug))
    shown = shown_to(access, page)
    return PageText(
        source=page.source,
        slug=page.slug,
        type=page.type,
        title=page.title,
        visibility=Tier(page.tier).slug,
        frontmatter=shown.frontmatter,
        markdown=part_of(shown.markdown, offset=offset, length=length),
        length=len(shown.markdown),
        hash=shown.hash,
        seen=Seen(page.public_id, page.hash),
    )


def list_pages(
    access: Access,
    *,
    source: str | None = None,
    type: str | None = None,
    prefix: str | None = None,
    limit: int = 40,
    cursor: str | None = None,
) -> Pages:
    pages = _filtered(access, source=source, type=type)
    if prefix:
        pages = pages.filter(slug__startswith=clean_name(prefix))
    return _listed(access, pages.order_by("source", "slug"), limit, cursor)


def query(
    access: Access,
    *,
    source: str | None = None,
    type: str | None = None,
    tag: str | None = None,
    updated_after: str | None = None,
    updated_before: str | None = None,
    limit: int = 40,
    cursor: str | None = None,
) -> Pages:
    pages = _filtered(access, source=source, type=type)
    if tag:
        pages = pages.filter(access.sees_private_in(), tags__contains=[tag])
    if updated_after:
        pages = pages.filter(updated_at__gt=_moment(access, updated_after, name="updated_after"))
    if updated_before:
        pages = pages.filter(updated_at__lt=_moment(access, updated_before, name="updated_before"))
    return _listed(access, pages.order_by("-updated_at", "pk"), limit, cursor)


def resolve_slugs(access: Access, *, slugs: list[PageName]) -> Resolutions:
    require_batch(slugs, name="slugs", most=MOST_SLUGS)
    items = [page_id(name.source, name.slug) for name in slugs]
    found = set(visible_pages(access).filter(public_id__in=items).values_list("public_id", flat=True))
    return Resolutions(
        slugs=[
            Resolution(source=item.partition("/")[0], slug=item.partition("/")[2], exists=item in found)
            for item in items
        ],
        seen=[Seen(item) for item in items if item in found],
    )


def _filtered(access: Access, *, source: str | None, type: str | None) -> QuerySet[Page]:
    pages = visible_pages(access.narrowed(source=clean_name(source)) if source else access)
    return pages.filter(type=type) if type else pages


def _listed(access: Access, pages: QuerySet[Page], limit: int, cursor: str | None) -> Pages:
    rows: QuerySet[Any] = pages.defer("markdown", "prose").annotate(length=Length("markdown"))
    found, next_cursor = one_page_of(rows, limit=limit, cursor=cursor)
    summaries = [
        PageSummary(
            source=page.source,
            slug=page.slug,
            type=page.type,
            title=page.title,
            visibility=Tier(page.tier).slug,
            tags=tags_shown(access, page),
            hash=hash_listed(access, page),
            length=page.length if access.sees_private(page.source) else None,
            updated_at=page.updated_at,
            seen=Seen(page.public_id, page.hash),
        )
        for page in found
    ]
    return Pages(pages=summaries, next_cursor=next_cursor)


def _moment(access: Access, text: str, *, name: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise Invalid(_("“%(name)s” must be a date or time such as 2027-03-01T09:00:00Z.") % {"name": name}) from None
    return moment if timezone.is_aware(moment) else moment.replace(tzinfo=access.owner.zone)
