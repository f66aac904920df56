from agent_api.operation import Operation
from contexts.core.access import Level
from contexts.kinds.notes.selectors.notes import search_notes
from contexts.kinds.notes.services import capture_fragment, remove_fragment

OPERATIONS = [
    Operation(
        capture_fragment,
        "POST /notes",
        "Keep an idea, todo, goal, insight or moment. Mention a `related` earlier note when it would help.",
        needs=Level.SUGGEST,
        listed=True,
        unlisted_arguments=("tier", "conversation"),
        embeds="content",
        explains={
            "content": "The person's exact words, never summarised or translated.",
            "type": "`flag` is a goal.",
            "keywords": "Other terms that should find it.",
            "mood": "If they showed one.",
            "energy_level": "1 to 10, if they showed it.",
            "tier": "The widest audience that may see it.",
            "said_at": "ISO 8601, if not just now.",
            "conversation": "Any string that the notes from one talk share.",
        },
    ),
    Operation(
        remove_fragment,
        "DELETE /notes/{id}",
        "Close a note that the person finished or gave up. It is kept, with the reason.",
        needs=Level.SUGGEST,
        listed=True,
        destroys=True,
        explains={"reason": "In their words."},
    ),
    Operation(
        search_notes,
        "POST /notes/search",
        "List notes, newest first, or filter them by exact words. Closed ones have `deleted: true`.",
        listed=True,
        unlisted_arguments=("include_deleted", "tag", "source", "limit"),
        explains={
            "type": "`flag` is a goal.",
        },
    ),
]
