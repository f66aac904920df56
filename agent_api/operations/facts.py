from agent_api.operation import Operation
from agent_api.operations.pages import PAGE
from contexts.core.access import Level
from contexts.kinds.pages.selectors.facts import recall
from contexts.kinds.pages.selectors.timeline import get_timeline
from contexts.kinds.pages.services.facts import forget, remember
from contexts.kinds.pages.services.timeline import add_timeline_entry

_ENTITY = "Who it is about, if not the person."
_PROJECT = "The git remote or name of the project in hand."

OPERATIONS = [
    Operation(
        remember,
        "POST /facts",
        "Keep one lasting fact that the person told you. Then read `related` in the answer: "
        "for each fact there that no longer holds, call forget with outcome `ended`.",
        needs=Level.SUGGEST,
        changes_facts=True,
        listed=True,
        unlisted_arguments=("slug", "confidence", "id"),
        embeds="statement",
        explains={
            "statement": "One line, such as “Lives in Lisbon”.",
            "source": "Leave it out, or give career, health or finances where one fits.",
            "slug": "The page that holds it, which is made if need be.",
            "entity": _ENTITY,
            "confidence": "From 0 to 1. Leave it out for what the person said outright.",
            "valid_until": "Its last day, YYYY-MM-DD, if it will end.",
            "id": "Leave it out to get a random one.",
            "key": "For what has one value at a time (name, home, employer, role, language): ends the old fact.",
            "since": "When it became true: YYYY, YYYY-MM or YYYY-MM-DD. Default: today.",
            "replaces": "Ids of facts that it makes untrue. They are kept as past.",
            "always": "Every agent needs it, whatever the task.",
            "topic": "Worked out when absent.",
            "project": "A git remote or name, if it holds only in that project.",
            "quote": "Their exact words, if you shortened them.",
        },
    ),
    Operation(
        forget,
        "POST /facts/{id:path}/forget",
        "End or remove a fact.",
        needs=Level.SUGGEST,
        changes_facts=True,
        listed=True,
        unlisted_arguments=("source", "slug"),
        destroys=True,
        explains={
            "id": "The fact's id, from recall or search.",
            "outcome": "ended: was true, and is kept as past. wrong: never true, or unwanted.",
        },
    ),
    Operation(
        recall,
        "POST /recall",
        "Find facts by meaning or entity, or list the newest.",
        listed=True,
        unlisted_arguments=("include_expired", "limit"),
        embeds="query",
        aliases={"q": "query"},
        explains={"entity": "Who it is about.", "include_past": "Add ended facts.", "project": _PROJECT},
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
