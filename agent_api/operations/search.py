from agent_api.operation import Operation
from contexts.search.selectors import search

OPERATIONS = [
    Operation(
        search,
        "POST /search",
        "Search all that you may see of the person: pages, facts, timeline, notes, choices and files. "
        "Call it when a task may depend on something that who_am_i left out. Ask in plain words, in any language; "
        "names and dates (“last March”, “去年五月”) sharpen it. Pass a result's id to fetch for the whole text.",
        listed=True,
        embeds="query",
        aliases={"q": "query"},
        explains={
            "query": "A question or a few keywords.",
            "kind": "Only results of this kind.",
            "limit": "The most results to return, up to 50.",
        },
    ),
]
