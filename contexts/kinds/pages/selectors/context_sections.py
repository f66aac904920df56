"""Reading pages as the "context sections" of personal-context-mcp."""

from django.utils.translation import gettext as _

from accounts.errors import Invalid
from contexts import grammar
from contexts.core.access import PROFILE, Access, Tier
from contexts.core.names import clean_name
from contexts.core.results import Internal, Listing, Result, Seen
from contexts.core.vector import Vector
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.selectors.pages import list_pages
from contexts.kinds.pages.visibility import require_page, shown_to, tags_shown, visible_pages
from contexts.search.selectors import SearchResults, search


class SectionSummary(Result):
    source: str
    slug: str
    title: str
    tier: str
    tags: list[str]
    seen: Internal[Seen]


class Sections(Listing):
    sections: list[SectionSummary]


class SectionText(SectionSummary):
    body: str
    hash: str


def list_context(
    access: Access, *, viewer_tier: str | None = None, limit: int = 40, cursor: str | None = None
) -> Sections:
    listed = list_pages(access.as_seen_by(viewer_tier), limit=limit, cursor=cursor)
    sections = [
        SectionSummary(source=p.source, slug=p.slug, title=p.title, tier=p.visibility, tags=p.tags, seen=p.seen)
        for p in listed.pages
    ]
    return Sections(sections=sections, next_cursor=listed.next_cursor)


def get_context(access: Access, *, slug: str, viewer_tier: str | None = None) -> SectionText:
    access = access.as_seen_by(viewer_tier)
    page = require_page(access, resolve_section(access, slug))
    shown = shown_to(access, page)
    return SectionText(
        source=page.source,
        slug=page.slug,
        title=page.title,
        tier=Tier(page.tier).slug,
        tags=tags_shown(access, page),
        body=grammar.frontmatter.split(shown.markdown).body,
        hash=shown.hash,
        seen=Seen(page.public_id, page.hash),
    )


def search_context(
    access: Access,
    *,
    query: str,
    viewer_tier: str | None = None,
    limit: int = 20,
    cursor: str | None = None,
    vector: Vector | None = None,
) -> SearchResults:
    return search(access.as_seen_by(viewer_tier), query=query, limit=limit, cursor=cursor, vector=vector)


def resolve_section(access: Access, slug: str) -> str:
    """A bare slug means the page in `profile`, else the only visible one, else a new one in `profile`."""
    source, slash, name = slug.partition("/")
    if slash:
        return page_id(source, name)
    default = page_id(PROFILE, slug)
    matches = sorted(visible_pages(access).filter(slug=clean_name(slug)).values_list("public_id", flat=True))
    if not matches or default in matches:
        return default
    if len(matches) > 1:
        raise Invalid(_("Several pages have that slug. Give one of: %(pages)s.") % {"pages": ", ".join(matches)})
    return matches[0]
