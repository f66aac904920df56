from contexts.core.access import Access
from contexts.core.results import Internal, Result, Seen
from contexts.core.tokens import count_tokens
from contexts.core.vector import Vector
from contexts.search.ranking import related


class RelevantFacts(Result):
    markdown: str
    seen: Internal[list[Seen]]


def relevant_facts(
    access: Access, *, prompt: str, exclude: list[str], budget_tokens: int, vector: Vector | None = None
) -> RelevantFacts:
    lines: list[str] = []
    seen = []
    for hit in related(access, text=prompt, vector=vector, kinds=["fact"], limit=8, exclude=exclude):
        if not hit.expired and count_tokens("\n".join([*lines, f"- {hit.text}"])) <= budget_tokens:
            lines.append(f"- {hit.text}")
            seen.append(Seen(hit.id))
    return RelevantFacts(markdown="\n".join(lines), seen=seen)
