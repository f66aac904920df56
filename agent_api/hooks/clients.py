"""The clients that have hooks, and how they differ."""

from collections.abc import Collection
from dataclasses import dataclass

START_EVENT = "SessionStart"

# Claude Code replaces a reply of over 10,000 characters with a preview, and Codex cuts one of over 10,000 bytes.
MAX_REPLY_BYTES = 10_000


@dataclass(frozen=True)
class Client:
    slug: str
    prompt_event: str
    # A resumed session still holds what the hooks added earlier.
    keeps_context_on_resume: bool = True
    # The values of a start event's `source` for which the client throws the reply away.
    drops_reply_after: Collection[str] = ()

    @property
    def path(self) -> str:
        return f"/hooks/{self.slug}"


CLAUDE_CODE = Client("claude-code", "UserPromptSubmit")
CODEX = Client("codex", "UserPromptSubmit")
GEMINI = Client("gemini", "BeforeAgent", keeps_context_on_resume=False, drops_reply_after=["clear"])

CLIENTS = [CLAUDE_CODE, CODEX, GEMINI]
