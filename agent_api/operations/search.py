from agent_api.operation import Operation
from contexts.search.selectors import search

OPERATIONS = [
    Operation(
        search,
        "POST /search",
        "Search the person's pages, facts, timeline, notes, choices and files for what who_am_i left out. Ask in "
        "plain words, in any language; names and dates sharpen it.",
        listed=True,
        unlisted_arguments=("limit",),
        embeds="query",
        aliases={"q": "query"},
        explains={
            "project": "Its git remote or name.",
            "limit": "The most results to return, up to 50.",
        },
    ),
]
