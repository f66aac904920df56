from agent_api.operation import Operation
from contexts.core.access import Level
from contexts.kinds.choices.selectors import recall_preferences
from contexts.kinds.choices.services.answers import record_choice
from contexts.kinds.choices.services.questions import ask_user

OPERATIONS = [
    Operation(
        ask_user,
        "POST /choices/ask",
        "Let the person decide between options, instead of guessing. If they have answered this very question before, "
        "through any agent, that answer comes back at once with `source: history`. `user` is a new answer, `rethink` "
        "asks for other options, and `declined` is no answer. On `pending`, ask them, then call record_choice.",
        needs=Level.WRITE,
        listed=True,
        embeds="question",
        explains={
            "question": "It must stand alone: name the thing, and never say “it” or “this”.",
            "options": "Two to five, each with honest pros and cons.",
            "context": "Background to show the person. It plays no part in telling questions apart.",
            "scope": "The project or place that the choice is about. None means a general choice.",
            "key": "A stable name for the question, such as indentation. The same key is the same question.",
            "in_source": "The source that keeps the answer.",
            "ask_again": "Ask even if history has an answer, because the person has changed their mind.",
        },
    ),
    Operation(
        recall_preferences,
        "POST /choices/recall",
        "Find the person's earlier choices on a subject, closest first. Read each question before you rely on its "
        "answer: a high similarity does not make it the same question.",
        listed=True,
        embeds="query",
        aliases={"q": "query"},
        explains={"scope": "Only choices made for this project or place, and general ones."},
    ),
    Operation(
        record_choice,
        "POST /choices/{id}",
        "Record what the person answered to a question that ask_user left `pending`. Never answer for them.",
        needs=Level.WRITE,
        listed=True,
        explains={
            "id": "The id that ask_user gave.",
            "choice": "An option's label, or the person's own words exactly as said. `__rethink__` if they want other "
            "options, `__decline__` if they will not answer.",
            "note": "Their reason, if they gave one.",
        },
    ),
]
