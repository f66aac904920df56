"""The few facts that bear on a prompt, for a client that asks before each one."""

from contexts.core.access import Access
from contexts.core.results import Internal, Result, Seen
from contexts.core.tokens import count_tokens
from contexts.core.vector import Vector
from contexts.search.needs import facts_for_prompt

# Of this many most needed facts, those that the session has not had are given.
MOST_NEEDED = 50


class RelevantFacts(Result):
    # Empty when nothing bears on the prompt.
    markdown: str
    seen: Internal[list[Seen]]


def relevant_facts(
    access: Access,
    *,
    prompt: str,
    exclude: list[str],
    budget_tokens: int,
    vector: Vector | None = None,
) -> RelevantFacts:
    lines, seen, room = [], [], budget_tokens
    for hit in facts_for_prompt(access, prompt=prompt, vector=vector, limit=MOST_NEEDED, exclude=exclude):
        month = f"{hit.occurred_at.astimezone(access.owner.zone):%Y-%m}: " if hit.occurred_at else ""
        line = f"- {month}{hit.text}"
        if (cost := count_tokens(f"{line}\n")) <= room:
            lines.append(line)
            seen.append(Seen(hit.id))
            room -= cost
    return RelevantFacts(markdown="\n".join(lines), seen=seen)
