from agent_api.operation import Operation
from agent_api.operations.pages import RANGE
from contexts.features.fetch import fetch
from grants.briefing import who_am_i
from grants.rights import whoami

OPERATIONS = [
    Operation(
        who_am_i,
        "GET /who-am-i",
        "Call this before your first answer. It briefs you on the person: how to answer them, their constraints, "
        "facts, choices and goals, and where you may write.",
        listed=True,
        unlisted_arguments=("viewer_tier",),
        embeds="topic",
        explains={
            "topic": "What the conversation is about.",
            "project": "Its git remote or name.",
            "budget_tokens": "From 100.",
        },
    ),
    Operation(
        fetch,
        "GET /fetch",
        "Read a search result.",
        listed=True,
        explains=RANGE | {"id": "From search or recall."},
    ),
    Operation(whoami, "GET /whoami", "This credential's own rights. For the person, call who_am_i."),
]
