from agent_api.operation import Operation
from contexts.core.access import Level
from contexts.kinds.notes.selectors.notes import search_notes
from contexts.kinds.notes.services import capture_fragment, remove_fragment

OPERATIONS = [
    Operation(
        capture_fragment,
        "POST /notes",
        "Keep an idea, todo, goal, insight or moment in the person's exact words. `related` echoes up to 3 earlier "
        "notes on the same thing, removed ones included: mention one, with its date and reason, when it would help.",
        needs=Level.SUGGEST,
        listed=True,
        embeds="content",
        explains={
            "content": "What the person said, word for word. Never summarise or translate it.",
            "type": "`flag` is a goal.",
            "tags": "A few broad labels, such as health or work.",
            "keywords": "Specific terms that should bring this note back, including ones that it does not use.",
            "mood": "A word or two, if the person showed one.",
            "energy_level": "From 1 (drained) to 10 (full of energy), if the person showed it.",
            "tier": "The widest audience that may see it.",
            "said_at": "When it was said, if not just now: an ISO 8601 date or time. No zone means the person's own.",
            "conversation": "Any string that the notes from one talk share.",
        },
    ),
    Operation(
        remove_fragment,
        "DELETE /notes/{id}",
        "Close a note that the person has finished or given up. It is kept with the reason and the date, and is no "
        "longer shown as current.",
        needs=Level.SUGGEST,
        listed=True,
        destroys=True,
        explains={"reason": "Why, in the person's own words.", "outcome": "`dropped` unless given."},
    ),
    Operation(
        search_notes,
        "POST /notes/search",
        "List notes, newest first, or filter them by exact words. Removed ones have `deleted: true` and a reason. "
        "To find a note by meaning, use search.",
        listed=True,
        explains={
            "keyword": "Words that must all occur in the note, its tags, keywords, mood or reason.",
            "type": "`flag` is a goal.",
        },
    ),
]
