from agent_api.operation import Operation
from agent_api.operations.pages import PAGE
from contexts.core.access import Level
from contexts.kinds.pages.selectors.facts import recall
from contexts.kinds.pages.selectors.timeline import get_timeline
from contexts.kinds.pages.services.facts import forget, remember
from contexts.kinds.pages.services.timeline import add_timeline_entry

_ENTITY = "Who it is about, if not the person."

OPERATIONS = [
    Operation(
        remember,
        "POST /facts",
        "Keep one lasting fact that the person told you. `related` in the answer lists what may now be wrong.",
        needs=Level.SUGGEST,
        listed=True,
        unlisted_arguments=("slug", "confidence", "id"),
        embeds="statement",
        explains={
            "statement": "One line, such as “Lives in Lisbon”.",
            "slug": "The page that holds it, which is made if need be.",
            "entity": _ENTITY,
            "confidence": "From 0 to 1. Leave it out for what the person said outright.",
            "valid_until": "Its last day, YYYY-MM-DD, if it will end.",
            "id": "Leave it out to get a random one.",
            "key": "For what has one value at a time (name, home, employer, role, language): replaces the old fact.",
            "quote": "Their exact words, if you shortened them.",
        },
    ),
    Operation(
        forget,
        "POST /facts/{id:path}/forget",
        "Remove a fact that is wrong, or that the person wants gone.",
        needs=Level.SUGGEST,
        listed=True,
        unlisted_arguments=("source", "slug"),
        destroys=True,
        explains={"id": "The fact's id, from recall or search."},
    ),
    Operation(
        recall,
        "POST /recall",
        "Find facts by meaning or entity, or list the newest.",
        listed=True,
        unlisted_arguments=("include_expired", "limit"),
        embeds="query",
        aliases={"q": "query"},
        explains={"entity": "Who it is about."},
    ),
    Operation(
        add_timeline_entry,
        f"POST {PAGE}/timeline",
        "Add a dated event to a page, which is made if need be.",
        needs=Level.SUGGEST,
        listed=True,
        explains={"date": "YYYY, YYYY-MM or YYYY-MM-DD.", "title": "One line, without |."},
    ),
    Operation(
        get_timeline,
        f"GET {PAGE}/timeline, GET /timeline",
        "List dated events, newest first: those of one page, or of all.",
    ),
]
