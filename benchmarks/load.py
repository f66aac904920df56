"""Many agents at once, each with an owner of its own, against a bare SDK server under the same clients."""

import argparse
import asyncio
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.datasets import Person, read_people
from benchmarks.harness import Agent, Instance, bare_server, connected, running_instance
from benchmarks.report import p50, p95, print_table

# Of every hundred calls.
MIX = {"search": 30, "who_am_i": 20, "get_page": 20, "recall": 10, "capture_fragment": 10, "remember": 10}
ROUNDS = 10
FIRST_NOTES = 30
BARE_SECONDS_A_ROUND = 5

Step = Callable[[], Awaitable[object]]


class Workload:
    def __init__(self, agent: Agent, person: Person, *, seed: int, most_facts: int | None = None) -> None:
        self._most_facts = most_facts
        self._agent, self._person, self._random = agent, person, random.Random(seed)

    async def prepare(self) -> None:
        about = "\n\n".join(note.content for note in self._person.notes[:10])
        await self._agent.call("put_page", source="profile", slug="about", markdown=f"# About\n\n{about}\n")
        for tool in ["capture_fragment"] * FIRST_NOTES + list(MIX):
            await self._call(tool)
        self._agent.timings.clear()

    async def step(self) -> None:
        await self._call(*self._random.choices(list(MIX), list(MIX.values())))

    async def _call(self, tool: str) -> None:
        text = " ".join(self._random.choice(self._person.notes).content.split())
        query = self._random.choice(self._person.questions).query
        key = {"key": f"key {self._random.randrange(self._most_facts)}"} if self._most_facts else {}
        arguments = {
            "search": {"query": query, "limit": 10},
            "who_am_i": {},
            "get_page": {"source": "profile", "slug": "about"},
            "recall": {"query": query, "limit": 10},
            "capture_fragment": {"content": text, "type": "moment"},
            "remember": {"statement": text, **key},
        }
        await self._agent.call(tool, **arguments[tool])


async def calls_a_second(steps: list[Step], *, seconds: float, errors: Counter[str]) -> float:
    began = time.monotonic()

    async def repeat(step: Step) -> int:
        done = 0
        while time.monotonic() - began < seconds:
            try:
                await step()
                done += 1
            except Exception as error:  # noqa: BLE001 (counting failures of any sort is the point)
                errors[repr(error)[:200]] += 1
        return done

    return sum(await asyncio.gather(*map(repeat, steps))) / (time.monotonic() - began)


async def measure(
    instance: Instance, people: list[Person], *, bare_url: str, clients: int, seconds: float, most_facts: int | None
) -> None:
    errors: Counter[str] = Counter()
    rounds = []
    async with AsyncExitStack() as stack:
        agents = [await stack.enter_async_context(instance.agent(owner)) for owner in instance.add_owners(clients)]
        loads = [
            Workload(agent, people[seed % len(people)], seed=seed, most_facts=most_facts)
            for seed, agent in enumerate(agents)
        ]
        await asyncio.gather(*(load.prepare() for load in loads))
        bare_agents = [await stack.enter_async_context(connected(bare_url)) for _ in range(clients)]
        bare_steps: list[Step] = [partial(agent.call, "ask") for agent in bare_agents]
        # In rounds, so that whatever else the machine does falls on both servers.
        for number in range(1, ROUNDS + 1):
            # Work left over from the last round would slow the bare server.
            await instance.wait_for_jobs()
            bare = await calls_a_second(bare_steps, seconds=min(BARE_SECONDS_A_ROUND, seconds), errors=errors)
            ours = await calls_a_second([load.step for load in loads], seconds=seconds / ROUNDS, errors=errors)
            memory = instance.megabytes()
            parts = [memory["web"], memory["workers"], memory["postgres"], sum(memory.values())]
            rounds.append([number, ours, bare, ours / bare, *parts])
    ours, bare = (mean(row[column] for row in rounds) for column in (1, 2))
    print_table(
        ["round", "calls a second", "bare server", "share", "web MB", "workers MB", "PostgreSQL MB", "all MB"],
        [*rounds, ["all", ours, bare, ours / bare, *[""] * 4]],
    )
    timings = {tool: [taken for agent in agents for taken in agent.timings[tool]] for tool in MIX}
    print_table(
        ["tool", "calls", "p50 ms", "p95 ms"],
        [[tool, len(times), p50(times), p95(times)] for tool, times in timings.items()],
    )
    print(f"Errors: {errors.total()}", *(f"\n{count} x {error}" for error, count in errors.most_common(5)))
    if errors:
        raise SystemExit(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--most-facts", type=int, help="new facts replace old ones, so that pages stop growing")
    options = vars(parser.parse_args())
    people = read_people(options.pop("data"))
    with running_instance() as instance, bare_server(instance) as url:
        asyncio.run(measure(instance, people, bare_url=url, **options))


if __name__ == "__main__":
    main()
