"""This checkout against another one, such as the last release. Each call goes to both, in alternating order."""

import argparse
import asyncio
from collections.abc import Iterable, Iterator
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import mean
from typing import TypeVar

from benchmarks.datasets import Person, read_people
from benchmarks.harness import Instance, running_instance
from benchmarks.quality import OneSelf
from benchmarks.report import p50, print_table

T = TypeVar("T")

FACTS = 200


def in_turn(sides: list[OneSelf], items: Iterable[T]) -> Iterator[tuple[OneSelf, T]]:
    for number, item in enumerate(items):
        for side in sides if number % 2 else sides[::-1]:
            yield side, item


async def measure(instances: list[Instance], person: Person) -> None:
    async with AsyncExitStack() as stack:
        agents = [await stack.enter_async_context(each.agent(each.add_owners(1)[0])) for each in instances]
        sides = list(map(OneSelf, agents))
        for side, note in in_turn(sides, person.notes):
            await side.add(note)
        for side in sides:
            await side.settle()

        recalls: dict[OneSelf, list[float]] = {side: [] for side in sides}
        for side, question in in_turn(sides, person.questions):
            found, _milliseconds = await side.search(question.query)
            recalls[side].append(question.recall(found))

        for side, note in in_turn(sides, person.notes[:FACTS]):
            await side.agent.call("remember", statement=" ".join(note.content.split()))
        for instance in instances:
            await instance.wait_for_jobs()
        for side, _number in in_turn(sides, range(FACTS)):
            await side.agent.call("who_am_i")

    figures = {f"{tool} p50 ms": [p50(agent.timings[tool]) for agent in agents] for tool in agents[0].timings}
    figures.pop("sources_status p50 ms")
    figures["recall@10"] = list(map(mean, recalls.values()))
    print_table(
        ["", "this checkout", "the other", "ratio"],
        [[name, ours, theirs, ours / theirs] for name, (ours, theirs) in figures.items()],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="the other checkout; it runs with this one's packages")
    parser.add_argument("data", type=Path, help="only its first owner is used")
    options = parser.parse_args()
    person = read_people(options.data)[0]
    with running_instance() as ours, running_instance(options.checkout.resolve()) as theirs:
        asyncio.run(measure([ours, theirs], person))


if __name__ == "__main__":
    main()
