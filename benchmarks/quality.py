"""Recall@10: each note goes in through `capture_fragment`, and each question is asked with `search`."""

import argparse
import asyncio
from collections import defaultdict
from pathlib import Path
from statistics import mean

from benchmarks.datasets import DEPTH, Note, Person, read_people
from benchmarks.harness import Agent, Instance, running_instance
from benchmarks.report import p50, print_table


class OneSelf:
    """One owner's notes, under the data's own ids."""

    def __init__(self, agent: Agent, *, with_context: bool = True) -> None:
        self.agent, self.with_context = agent, with_context
        # The same words sent twice are taken for a retry, and share an id.
        self._ids: dict[str, list[str]] = defaultdict(list)

    async def add(self, note: Note) -> float:
        context = {"said_at": note.said_at, "conversation": note.conversation} if self.with_context else {}
        given = {name: value for name, value in context.items() if value}
        answer = await self.agent.call("capture_fragment", content=note.content, type="moment", **given)
        self._ids[answer["id"]].append(note.id)
        return self.agent.timings["capture_fragment"][-1]

    async def settle(self) -> None:
        await self.agent.wait_for_embeddings("notes")

    async def search(self, query: str) -> tuple[list[str], float]:
        answer = await self.agent.call("search", query=query, limit=DEPTH)
        found = [note_id for result in answer["results"] for note_id in self._ids[result["id"]]]
        return found[:DEPTH], self.agent.timings["search"][-1]


async def measure(instance: Instance, people: list[Person], *, with_context: bool) -> list[object]:
    recalls, adds, searches = [], [], []
    for person, owner in zip(people, instance.add_owners(len(people)), strict=True):
        async with instance.agent(owner) as agent:
            memory = OneSelf(agent, with_context=with_context)
            adds += [await memory.add(note) for note in person.notes]
            await memory.settle()
            for question in person.questions:
                found, milliseconds = await memory.search(question.query)
                recalls.append(question.recall(found))
                searches.append(milliseconds)
    return [len(adds), len(recalls), mean(recalls), p50(searches), p50(adds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--owners", type=int, help="only the first so many of each file")
    options = parser.parse_args()
    sets = {path.stem: read_people(path)[: options.owners] for path in options.data}
    rows = []
    with running_instance() as instance:
        for name, people in sets.items():
            rows.append([name, *asyncio.run(measure(instance, people, with_context=True))])
            if any(note.said_at or note.conversation for person in people for note in person.notes):
                figures = asyncio.run(measure(instance, people, with_context=False))
                rows.append([f"{name}, without dates and conversations", *figures])
    print_table(["data", "notes", "questions", "recall@10", "search p50 ms", "capture p50 ms"], rows)


if __name__ == "__main__":
    main()
