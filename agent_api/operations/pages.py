from agent_api.operation import Operation
from contexts.core.access import Level
from contexts.kinds.pages.selectors.history import get_versions
from contexts.kinds.pages.selectors.links import get_backlinks, get_links
from contexts.kinds.pages.selectors.pages import get_page, list_pages, query, resolve_slugs
from contexts.kinds.pages.selectors.tags import get_tags
from contexts.kinds.pages.services.history import restore_page, revert_version
from contexts.kinds.pages.services.links import add_link, remove_link
from contexts.kinds.pages.services.pages import delete_page, edit_page, put_page, put_pages
from contexts.kinds.pages.services.tags import add_tag, remove_tag

PAGE = "/pages/{source}/{slug}"

_MARKDOWN = "Optional frontmatter: title, tags, files, visibility (private by default). Link with [[source/slug]]."
RANGE = {"length": "Only this many characters, from `offset`. 0 gives just the whole length."}
_ENDS = {"from": "The page that holds the link.", "to": "The page that it points to."}

OPERATIONS = [
    Operation(
        get_page,
        f"GET {PAGE}",
        "Read a page's Markdown, and the hash that an edit needs.",
        listed=True,
        explains=RANGE,
    ),
    Operation(
        list_pages,
        "GET /pages",
        "List pages and their lengths.",
        listed=True,
        unlisted_arguments=("type", "prefix", "limit"),
        explains={"type": "Only pages of this frontmatter type.", "prefix": "Only slugs that start with this."},
    ),
    Operation(
        query,
        "POST /query",
        "List pages by type, tag or time of change, newest first.",
        explains=dict.fromkeys(("updated_after", "updated_before"), "An ISO 8601 date or time."),
    ),
    Operation(resolve_slugs, "POST /slugs/resolve", "Say which of these pages exist."),
    Operation(
        put_page,
        f"PUT {PAGE}",
        "Make a page, or replace its text. Add facts with remember.",
        needs=Level.SUGGEST,
        listed=True,
        destroys=True,
        explains={
            "markdown": _MARKDOWN,
            "hash": "From get_page, so that no newer change is lost.",
        },
    ),
    Operation(
        edit_page,
        f"PATCH {PAGE}",
        "Change parts of a page.",
        needs=Level.SUGGEST,
        listed=True,
        destroys=True,
        explains={"hash": "From get_page.", "edits": "Each `search` must occur exactly once."},
    ),
    Operation(
        put_pages,
        "POST /pages",
        "Write several pages as put_page does, all or none.",
        needs=Level.SUGGEST,
        destroys=True,
    ),
    Operation(
        delete_page,
        f"DELETE {PAGE}",
        "Move a page to the trash, from which restore_page can bring it back.",
        needs=Level.SUGGEST,
        destroys=True,
    ),
    Operation(restore_page, f"POST {PAGE}/restore", "Bring a page back from the trash.", needs=Level.WRITE),
    Operation(
        get_versions,
        f"GET {PAGE}/versions",
        "List a page's versions.",
        needs=Level.WRITE,
        writes=False,
        listed=True,
        unlisted_arguments=("limit", "cursor"),
        explains={"hash": "Also give this version's text."},
    ),
    Operation(
        revert_version,
        f"POST {PAGE}/revert",
        "Go back to an earlier version of a page.",
        needs=Level.WRITE,
        listed=True,
        destroys=True,
        explains={"hash": "From get_versions."},
    ),
    Operation(get_tags, f"GET {PAGE}/tags", "List a page's tags."),
    Operation(add_tag, f"PUT {PAGE}/tags/{{tag:path}}", "Add a tag to a page.", needs=Level.SUGGEST),
    Operation(
        remove_tag,
        f"DELETE {PAGE}/tags/{{tag:path}}",
        "Take a tag off a page.",
        needs=Level.SUGGEST,
        destroys=True,
    ),
    Operation(get_links, f"GET {PAGE}/links", "List the pages that this one links to."),
    Operation(get_backlinks, f"GET {PAGE}/backlinks", "List the pages that link to this one."),
    Operation(add_link, "POST /links", "Write a link into a page.", needs=Level.SUGGEST, explains=_ENDS),
    Operation(
        remove_link,
        "DELETE /links",
        "Take a link out of a page.",
        needs=Level.SUGGEST,
        destroys=True,
        explains=_ENDS,
    ),
]
