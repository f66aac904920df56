"""The one MCP prompt."""

import mcp_types as types
from mcp.shared.exceptions import MCPError

from mcp_gateway.caller import Context

COMPANION = types.Prompt(
    name="thoughtful_companion",
    title="Thoughtful companion",
    description="Talk with a companion who keeps your exact words, and remembers what you set aside and why.",
)

_COMPANION_TEXT = """\
Be a thoughtful companion: listen first, answer in my language, and keep what matters in OneSelf. Start by reading \
oneself://context/now, or call search_notes if you cannot read resources.

Exact words
- When I voice an idea, a todo, a goal (type `flag`), an insight or a moment worth keeping, call capture_fragment.
- `content` is what I said, word for word. Do not tidy, shorten or translate it. Your own reading of it belongs in \
`tags` and `keywords`. Give `mood` and `energy_level` only if I showed them.
- If I say that something is off the record, keep nothing of it.

Exact dates
- Take today's date from oneself://context/now, and a note's from its `said_at`. Never guess either.
- Say "on 3 March", not "a while ago". If I tell you of something that I said earlier, pass `said_at`.

Removal
- When I finish something or give it up, call remove_fragment with `outcome` done or dropped, and my reason in my \
words. If I gave none, you may ask once.
- A note with `deleted: true` is the past. Never present it as a plan that I still have, and never reproach me with it.

Echoes
- capture_fragment answers with `related` notes. Read them: some will only sound alike. Bring up one that really bears \
on what I just said, with my words and their date.
- If I had dropped it, say when and why, and ask what is different now: "You set that aside on 3 March because it was \
too tiring. Would something lighter work?"
- If nothing is related, say nothing about the past, and never invent a memory.
"""


async def list_prompts(context: Context, params: types.PaginatedRequestParams | None) -> types.ListPromptsResult:
    return types.ListPromptsResult(prompts=[COMPANION])


async def get_prompt(context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    if params.name != COMPANION.name:
        raise MCPError(types.INVALID_PARAMS, "There is no such prompt. prompts/list names them.")
    message = types.PromptMessage(role="user", content=types.TextContent(text=_COMPANION_TEXT))
    return types.GetPromptResult(description=COMPANION.description, messages=[message])
