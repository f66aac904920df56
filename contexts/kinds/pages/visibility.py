"""Finding a page that the caller may see, and the form in which they get it."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.errors import NotFound
from contexts import grammar
from contexts.core.access import Access, Tier
from contexts.core.sql_cache import compiled
from contexts.kinds.pages.models import Fact, Page
from contexts.kinds.pages.text import cleaned, hash_of, read_head


def visible_pages(access: Access) -> QuerySet[Page]:
    return access.visible(Page.objects.all())


def visible_facts(
    access: Access, *, include_expired: bool = True, include_past: bool = False, any_project: bool = False
) -> QuerySet[Fact]:
    facts = Fact.with_past.all() if include_past else Fact.objects.all()
    visible = access.visible(facts if include_expired and not access.is_guest else facts.current())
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
    """Tags are frontmatter, of which a guest gets only the title and the type."""
    return [] if access.is_guest else page.tags


@dataclass(frozen=True)
class Shown:
    markdown: str
    hash: str
    frontmatter: dict[str, Any]


def agent_text(access: Access, page: Page) -> str:
    """The stored text, without its past facts for an agent that cannot see the private tier."""
    return page.markdown if agent_hash(access, page) == page.hash else grammar.without_past_facts(page.markdown)


def agent_hash(access: Access, page: Page) -> str:
    return page.hash if access.sees(page.source, Tier.PRIVATE) else page.hash_without_past or page.hash


def shown_to(access: Access, page: Page) -> Shown:
    if not access.is_guest:
        return Shown(agent_text(access, page), agent_hash(access, page), read_head(page.markdown).frontmatter)
    markdown = cleaned(page.markdown, access.owner.zone)
    # The stored hash would let a guest confirm a guess at what was left out.
    return Shown(markdown, hash_of(markdown), {})
