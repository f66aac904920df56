from agent_api.operation import Operation
from contexts.core.access import Level
from contexts.kinds.choices.selectors import recall_preferences
from contexts.kinds.choices.services.answers import record_choice
from contexts.kinds.choices.services.questions import ask_user

OPERATIONS = [
    Operation(
        ask_user,
        "POST /choices/ask",
        "Let the person decide, instead of guessing. `source` is `history` (they answered it before), `user`, "
        "`rethink` (offer other options), `declined`, or `pending`: ask them, then call record_choice.",
        needs=Level.WRITE,
        listed=True,
        unlisted_arguments=("in_source",),
        embeds="question",
        explains={
            "question": "It must stand alone, without “it” or “this”.",
            "context": "Background to show them.",
            "scope": "The project or place, unless the choice is general.",
            "key": "A stable name for it, such as indentation.",
            "in_source": "The source that keeps the answer.",
            "ask_again": "True if they changed their mind.",
        },
    ),
    Operation(
        recall_preferences,
        "POST /choices/recall",
        "Find the person's earlier choices on a subject. Read each question: a similar one may not be the same.",
        listed=True,
        unlisted_arguments=("limit", "cursor"),
        embeds="query",
        aliases={"q": "query"},
        explains={"scope": "A project or place."},
    ),
    Operation(
        record_choice,
        "POST /choices/{id}",
        "Record the person's answer to a `pending` question. Never answer for them.",
        needs=Level.WRITE,
        listed=True,
        explains={
            "choice": "A label, their exact words, `__rethink__` or `__decline__`.",
            "note": "Their reason.",
        },
    ),
]
