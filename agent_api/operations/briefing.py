from agent_api.operation import Operation
from contexts.core import kind
from contexts.features.briefing.selectors import who_am_i
from grants.rights import whoami

OPERATIONS = [
    Operation(
        who_am_i,
        "GET /who-am-i",
        "Call this first. It gives a compact Markdown picture of the person: how they like to be helped, current "
        "facts, standing choices, open goals, an index of the rest, and where you may write.",
        listed=True,
        embeds="topic",
        explains={
            "topic": "What the conversation is about. What bears on it comes first.",
            "budget_tokens": "The most tokens that the answer may take, from 100.",
        },
    ),
    Operation(
        kind.fetch,
        "GET /fetch",
        "Read in full anything that search or who_am_i named.",
        listed=True,
        explains={"id": "An id from search, such as career/history or profile/facts#fact_1a2b3c4d5e."},
    ),
    Operation(whoami, "GET /whoami", "This credential's own rights. For the person, call who_am_i."),
]
