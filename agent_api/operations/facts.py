from agent_api.operation import Operation
from agent_api.operations.pages import PAGE
from contexts.core.access import Level
from contexts.kinds.pages.selectors.facts import recall
from contexts.kinds.pages.selectors.timeline import get_timeline
from contexts.kinds.pages.services.facts import forget, remember
from contexts.kinds.pages.services.timeline import add_timeline_entry

_ENTITY = "Who or what it is about. Leave it out for the person themselves."

OPERATIONS = [
    Operation(
        remember,
        "POST /facts",
        "Keep one lasting fact that the person told you. Give a key to anything that has one value at a time, so "
        "that the new fact replaces the old: the usual keys are name, home, employer, role and language. "
        "`related` in the answer lists what may now be wrong.",
        needs=Level.SUGGEST,
        listed=True,
        embeds="statement",
        explains={
            "statement": "One fact on one line, such as “Lives in Lisbon”.",
            "slug": "The page that holds it, which is made if need be.",
            "entity": _ENTITY,
            "confidence": "From 0 to 1. Leave it out for what the person said outright.",
            "valid_until": "The last day that it holds, as YYYY-MM-DD, if it will stop being true.",
            "id": "Leave it out to get a random one.",
            "key": "Replaces the fact with the same entity and key in this source.",
            "quote": "The person's exact words. Never shown to visitors.",
        },
    ),
    Operation(
        forget,
        "POST /facts/{id:path}/forget",
        "Remove a fact that is wrong, or that the person wants gone.",
        needs=Level.SUGGEST,
        listed=True,
        destroys=True,
        explains={"id": "A full id such as profile/facts#fact_1a2b3c4d5e, or the part after # with source and slug."},
    ),
    Operation(
        recall,
        "POST /recall",
        "Find facts by meaning or by entity. With neither, list them, newest first.",
        listed=True,
        embeds="query",
        aliases={"q": "query"},
        explains={"entity": "Only facts about this person or thing."},
    ),
    Operation(
        add_timeline_entry,
        f"POST {PAGE}/timeline",
        "Add a dated event to the timeline of a page that exists.",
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
