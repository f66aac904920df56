"""Finding a page that the caller may see, and the form in which they get it."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts.errors import NotFound
from contexts.core.access import Access
from contexts.core.sql_cache import Clock, compiled
from contexts.kinds.pages.models import Fact, Page
from contexts.kinds.pages.text import cleaned, hash_of, read_head


def visible_pages(access: Access) -> QuerySet[Page]:
    return access.visible(Page.objects.all())


def visible_facts(
    access: Access, *, include_expired: bool = True, include_past: bool = False, any_project: bool = False
) -> QuerySet[Fact]:
    facts = Fact.with_past.all() if include_past else Fact.objects.all()
    visible = access.visible(facts if include_expired else facts.current(), private_if=Q(expires_at__lte=Clock()))
    return visible if any_project else visible.filter(access.project_filter)


def find_page(access: Access, item: str) -> Page | None:
    return _page.first(access, item)


@compiled
def _page(access: Access, item: str) -> QuerySet[Page]:
    return visible_pages(access).filter(public_id=item)


def require_page(access: Access, item: str) -> Page:
    page = find_page(access, item)
    if page is None:
        raise no_such_page(item)
    return page


def no_such_page(item: str) -> NotFound:
    return NotFound(_("There is no page “%(page)s”. list_pages or search can find the right name.") % {"page": item})


def tags_shown(access: Access, page: Page) -> list[str]:
    return page.tags if access.sees_private(page.source) else []


def quote_shown(access: Access, fact: Fact) -> str:
    return fact.quote if access.sees_private(fact.source) else ""


@dataclass(frozen=True)
class Shown:
    markdown: str
    hash: str
    frontmatter: dict[str, Any]


def shown_to(access: Access, page: Page) -> Shown:
    """The page as stored, or its cleaned form. Every reader of a page's text gets it from here."""
    if access.sees_private(page.source):
        return Shown(page.markdown, page.hash, read_head(page.markdown).frontmatter)
    markdown = cleaned(page.markdown, access.owner.zone)
    # The stored hash would let the reader confirm a guess at what was left out.
    return Shown(markdown, hash_of(markdown), {})


def hash_shown(access: Access, page: Page) -> str:
    return page.hash if access.sees_private(page.source) else shown_to(access, page).hash


def hash_listed(access: Access, page: Page) -> str | None:
    """None for a guest, who has no use for it: one anonymous request must not make us parse a hundred pages."""
    return None if access.is_guest else hash_shown(access, page)
