from agent_api.operation import Operation
from contexts.core.access import Level
from contexts.kinds.pages.selectors.context_sections import get_context, list_context, search_context
from contexts.kinds.pages.services.context_sections import save_context

_SLUG = {"slug": "source/slug, or a bare slug."}

OPERATIONS = [
    Operation(list_context, "GET /context", "List pages as sections, with their tiers and tags."),
    Operation(get_context, "GET /context/{slug:path}", "Read a page's title and body.", explains=_SLUG),
    Operation(
        search_context,
        "POST /context/search",
        "Search as one audience would.",
        embeds="query",
        aliases={"q": "query"},
    ),
    Operation(
        save_context,
        "PUT /context/{slug:path}",
        "Save a titled text about the person, with no frontmatter to write.",
        needs=Level.SUGGEST,
        listed=True,
        unlisted_arguments=("tier", "tags"),
        destroys=True,
        explains=_SLUG | {"tier": "public, recruiter, friend or private. A new page is private."},
    ),
]
