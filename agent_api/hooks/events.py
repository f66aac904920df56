"""The fields that we read from a hook's event. Clients send more, which are ignored."""

import re
from typing import Any

from pydantic import BaseModel, ValidationError

from accounts.errors import Invalid
from contexts.grammar.errors import UNSTORABLE

# A long prompt is mostly pasted material, with the request at one end or the other.
MAX_PROMPT_LENGTH = 1000

# Gemini CLI, when headless, puts the start hook's reply in front of the first prompt.
_EARLIER_REPLY = re.compile(r"\A\s*<hook_context>.*?</hook_context>", re.DOTALL)


class Event(BaseModel, hide_input_in_errors=True):
    hook_event_name: str
    session_id: str | None = None
    # Why a session starts: startup, resume, clear or compact.
    source: str | None = None
    prompt: str | None = None

    @property
    def query(self) -> str:
        """The prompt, as text to search with."""
        text = UNSTORABLE.sub(" ", _EARLIER_REPLY.sub("", self.prompt or "")).strip()
        half = MAX_PROMPT_LENGTH // 2
        return text if len(text) <= MAX_PROMPT_LENGTH else f"{text[:half]} {text[-half:]}"


def read_event(body: Any) -> Event:
    try:
        return Event.model_validate(body)
    except ValidationError as error:
        problems = " ".join(f"“{problem['loc'][0]}”: {problem['msg']}." for problem in error.errors() if problem["loc"])
        raise Invalid(f"Send the hook's event as the client gave it. {problems}") from None
