"""Pages as the "context sections" of personal-context-mcp: thin forms of the page operations."""

from django.utils.translation import gettext as _

from accounts.errors import Invalid
from accounts.quotas import lock_account
from contexts.access import Access, Tier
from contexts.arguments import require_line
from contexts.names import clean_name, grammar_refusals
from contexts.pages import grammar
from contexts.pages.lookup import page_id, require_page, shown_to, tags_shown, visible_pages
from contexts.pages.reading import list_pages
from contexts.pages.writing import Draft, PageWritten
from contexts.results import Listing, Result, Seen, Unsent
from contexts.search.embedding import Vector
from contexts.search.searching import SearchResults, search

DEFAULT_SOURCE = "profile"


class SectionSummary(Result):
    source: str
    slug: str
    title: str
    tier: str
    tags: list[str]
    seen: Unsent[Seen]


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
    page = require_page(access, _resolve(access, slug))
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


def save_context(
    access: Access, *, slug: str, title: str, body: str, tier: str | None = None, tags: list[str] | None = None
) -> PageWritten:
    require_line(title, name="title", most=500)
    lock_account(access.owner)
    draft = Draft.open(access, _resolve(access, slug))
    fields = {"title": title, "visibility": Tier.named(tier).slug if tier else None, "tags": tags}
    with grammar_refusals():
        markdown = draft.text if draft.page else ""
        for key, value in fields.items():
            markdown = markdown if value is None else grammar.set_field(markdown, key, value)
        markdown = grammar.replace_body(markdown, body)
    return draft.save(markdown, action="save_context")


def _resolve(access: Access, slug: str) -> str:
    """A bare slug means the page in `profile`, else the only one in sight, else a new one in `profile`."""
    source, slash, name = slug.partition("/")
    if slash:
        return page_id(source, name)
    default = page_id(DEFAULT_SOURCE, slug)
    matches = sorted(visible_pages(access).filter(slug=clean_name(slug)).values_list("public_id", flat=True))
    if not matches or default in matches:
        return default
    if len(matches) > 1:
        raise Invalid(_("Several pages have that slug. Give one of: %(pages)s.") % {"pages": ", ".join(matches)})
    return matches[0]
