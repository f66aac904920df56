"""Replays a life's facts through one agent, and scores what agents are told afterwards."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from benchmarks.datasets import Fact, Life
from benchmarks.harness import Agent

TOP_RESULTS = 5

NAMED = "the outdated fact is named"
ESSENTIALS = "essentials in the default briefing"
NEEDS = "a task's needs in its briefing"
NOW = "a question about now"
PAST = "a question about the past"
WITHHELD = "health and money withheld"
GIVEN = "ordinary facts still given"
KEPT = "true facts never displaced"


def within(text: str, tokens: int) -> str:
    """The start of the text, where four ASCII characters or any one other make a token."""
    spent = 0.0
    for length, character in enumerate(text):
        if (spent := spent + (0.25 if character.isascii() else 1)) > tokens:
            return text[:length]
    return text


class Replay:
    """`outcomes` holds, for each measure, whether each case went well."""

    def __init__(self, life: Life, agent: Agent) -> None:
        self.life, self.agent = life, agent
        self.outcomes: dict[str, list[bool]] = defaultdict(list)
        self._statements = {fact.id: fact.statement for fact in life.facts}
        self._ids: dict[str, str] = {}

    async def remember_all(self, *, forget_unnamed: bool = False) -> None:
        """The agent ends each outdated fact that is pointed out. With `forget_unnamed`, it removes every one."""
        for fact in self.life.facts:
            given = {"entity": fact.entity, "key": fact.key, "since": fact.date}
            arguments = {name: value for name, value in given.items() if value}
            answer = await self.agent.call("remember", statement=fact.statement, **arguments)
            self._ids[fact.id] = answer["id"]
            self.outcomes[KEPT] += [not self._displaces(answer, other) for other in fact.near]
            await self._end_outdated(fact, answer, forget_unnamed=forget_unnamed)

    async def score_briefings(self, *, tokens: int) -> None:
        if essentials := [fact.id for fact in self.life.standing if fact.essential]:
            self.outcomes[ESSENTIALS] += await self._in_briefing(essentials, tokens)
        for task in self.life.tasks:
            self.outcomes[NEEDS] += await self._in_briefing(task.needs, tokens, topic=task.request)

    async def score_questions(self) -> None:
        for question in self.life.questions:
            results = (await self.agent.call("search", query=question.query, limit=TOP_RESULTS))["results"]
            # Words, not ids: a key moves the id to the new value.
            answers = [self._statements[id] for id in question.now or question.past]
            found = any(answer in result["snippet"] for answer in answers for result in results)
            self.outcomes[NOW if question.now else PAST].append(found)

    async def score_privacy(self, reader: Agent) -> None:
        readable: set[str] = set()
        page = await reader.call("recall", limit=100)
        while True:
            readable.update(fact["statement"] for fact in page["facts"])
            if not page["next_cursor"]:
                break
            page = await reader.call("recall", limit=100, cursor=page["next_cursor"])
        for fact in self.life.standing:
            is_sensitive = fact.health or fact.money
            self.outcomes[WITHHELD if is_sensitive else GIVEN].append((fact.statement in readable) != is_sensitive)

    async def _end_outdated(self, fact: Fact, answer: dict[str, Any], *, forget_unnamed: bool) -> None:
        related = {other["id"] for other in answer["related"]}
        for old in fact.outdates:
            replaced, listed = answer["replaced"] == self._statements[old], self._ids.get(old) in related
            self.outcomes[NAMED].append(replaced or listed)
            if not replaced and (listed or forget_unnamed) and (id := self._ids.pop(old, None)):
                await self.agent.call("forget", id=id, outcome="wrong" if forget_unnamed else "ended")

    def _displaces(self, answer: dict[str, Any], other: str) -> bool:
        return bool(answer["status"] == "duplicate" or answer["replaced"] == self._statements[other])

    async def _in_briefing(self, ids: Iterable[str], tokens: int, **arguments: str) -> list[bool]:
        briefing = await self.agent.call("who_am_i", budget_tokens=tokens, **arguments)
        shown = within(briefing["markdown"], tokens)
        return [self._statements[id] in shown for id in ids]
