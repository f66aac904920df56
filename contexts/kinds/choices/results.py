"""Choices as agents get them."""

from datetime import datetime
from typing import Literal, Self

from contexts.core.access import Access
from contexts.core.results import Internal, Result, Seen, Written
from contexts.kinds.choices.models import Choice
from contexts.kinds.choices.state import Option

Origin = Literal["history", "user", "pending", "rethink", "declined"]


class Preference(Result):
    id: str
    question: str
    choice: str
    # None when it was found by keyword.
    similarity: float | None
    at: datetime
    scope: str | None
    key: str | None
    own_words: bool
    note: str | None
    # None when the person gave the answer on the web.
    relayed_by: str | None
    always_ask: bool
    seen: Internal[Seen]

    @classmethod
    def of(cls, access: Access, choice: Choice, similarity: float | None = None) -> Self:
        state, answer = choice.state, choice.state.answer
        sees_private = access.sees_private(choice.source)
        return cls(
            id=choice.public_id,
            question=state.question,
            choice=answer.choice,
            similarity=None if similarity is None else round(similarity, 3),
            at=answer.at.astimezone(access.owner.zone),
            scope=state.scope or None,
            key=state.key or None,
            own_words=answer.own_words,
            # Which agents the person uses, and what they told them in passing, is private.
            note=(answer.note or None) if sees_private else None,
            relayed_by=answer.relayed_by if sees_private or not answer.relayed_by else "an agent",
            always_ask=state.always_ask,
            seen=Seen(choice.public_id),
        )


class Decision(Written):
    id: str
    source: Origin
    # What the agent should do next.
    message: str
    answer_url: str
    choice: str | None = None
    own_words: bool = False
    # With `rethink` or `declined`, what the person typed beside it.
    note: str | None = None
    # With `history`, the choice that gave the answer.
    original: Preference | None = None
    # Related choices, closest first.
    history: list[Preference] = []
    # With `pending`, the options in the order in which to show them.
    options: list[Option] = []
    seen: Internal[Seen | None] = None


NEXT_STEPS = {
    "user": "The person chose this. Act on it.",
    "rethink": "The person wants other options. Think of new ones and call ask_user again.",
    "declined": "The person chose not to answer. Do not pick for them.",
    "pending": (
        "Put the question to the person with these options, adding “I have another idea” and “Show me other "
        "options”. Mention the first entry of `history` if it bears on this, but do not assume it. Then call "
        "record_choice with this id. Or give them answer_url, and call ask_user again once they have answered."
    ),
}
