from agent_api.operation import Operation
from contexts.access import Level
from contexts.pages import sections

_SLUG = {"slug": "source/slug, or a bare slug for the page in profile or the only page of that name."}

OPERATIONS = [
    Operation(sections.list_context, "GET /context", "List pages as sections, with their tiers and tags."),
    Operation(sections.get_context, "GET /context/{slug:path}", "Read a page's title and body.", explains=_SLUG),
    Operation(
        sections.search_context,
        "POST /context/search",
        "Search as one audience would.",
        embeds="query",
        aliases={"q": "query"},
    ),
    Operation(
        sections.save_context,
        "PUT /context/{slug:path}",
        "Save a titled piece of text about the person, with no frontmatter to write. A page that exists keeps its "
        "tier, tags, facts and timeline unless you give new ones.",
        needs=Level.SUGGEST,
        listed=True,
        destroys=True,
        explains=_SLUG | {"body": "Markdown.", "tier": "public, recruiter, friend or private. A new page is private."},
    ),
]
