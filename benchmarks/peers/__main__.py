"""OneSelf, mem0 and Basic Memory on the same notes and questions, taking turns call by call."""

import argparse
import asyncio
import sys
import tempfile
from collections import defaultdict
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

from benchmarks.datasets import Person, read_people
from benchmarks.harness import Agent, Instance, next_line, running_instance, started
from benchmarks.peers.environments import basic_memory_programs, mem0_programs
from benchmarks.peers.memories import Memory, basic_memory, mem0
from benchmarks.quality import OneSelf
from benchmarks.report import p50, p95, print_table

OURS = "OneSelf"
FLOOR_CALLS = 30


@dataclass
class Tally:
    recalls: list[float] = field(default_factory=list)
    searches: list[float] = field(default_factory=list)
    adds: list[float] = field(default_factory=list)
    empty_calls: list[float] = field(default_factory=list)


async def compare(memories: dict[str, Memory], person: Person, tallies: dict[str, Tally]) -> None:
    """Turns are taken call by call, so that whatever else the machine does falls on all alike."""
    for note in person.notes:
        for name, memory in memories.items():
            if (milliseconds := await memory.add(note)) is not None:
                tallies[name].adds.append(milliseconds)
    for memory in memories.values():
        await memory.settle()
    for question in person.questions:
        for name, memory in memories.items():
            found, milliseconds = await memory.search(question.query)
            tallies[name].recalls.append(question.recall(found))
            tallies[name].searches.append(milliseconds)


async def measure_floor(agent: Agent, memories: dict[str, Memory], person: Person) -> list[float]:
    """What a call that does no work takes in `search`'s place, after the peers have had their turns."""
    for question in person.questions[:FLOOR_CALLS]:
        for name, memory in memories.items():
            if name != OURS:
                await memory.search(question.query)
        await agent.call("whoami")
    return agent.timings["whoami"]


async def measure(instance: Instance, people: list[Person], *, url: str, folder: Path) -> dict[str, Tally]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    for number, (person, owner) in enumerate(zip(people, instance.add_owners(len(people)), strict=True), 1):
        print(f"Owner {number} of {len(people)}", file=sys.stderr)
        async with AsyncExitStack() as stack:
            agent = await stack.enter_async_context(instance.agent(owner))
            memories: dict[str, Memory] = {
                OURS: OneSelf(agent),
                "mem0, default store": stack.enter_context(mem0(folder / f"qdrant_{number}", embeddings_url=url)),
                "mem0, pgvector": stack.enter_context(
                    mem0(folder / f"pgvector_{number}", embeddings_url=url, postgres=instance.layout)
                ),
                "Basic Memory": await stack.enter_async_context(
                    basic_memory(folder / f"basic_{number}", embeddings_url=url)
                ),
            }
            await compare(memories, person, tallies)
            tallies[OURS].empty_calls += await measure_floor(agent, memories, person)
    return tallies


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--owners", type=int, help="only the first so many")
    options = parser.parse_args()
    people = read_people(options.data)[: options.owners]
    mem0_programs(), basic_memory_programs()
    with (
        running_instance() as instance,
        started([sys.executable, "-m", "benchmarks.peers.embedding_server"], instance.environment) as embeddings,
        tempfile.TemporaryDirectory(prefix="oneself-peers-") as folder,
    ):
        tallies = asyncio.run(measure(instance, people, url=next_line(embeddings), folder=Path(folder)))
    ours = p50(tallies[OURS].searches)
    print_table(
        ["memory", "recall@10", "search p50 ms", "p95", "OneSelf's share of that p50", "add p50 ms"],
        [
            [
                name,
                mean(tally.recalls),
                p50(tally.searches),
                p95(tally.searches),
                ours / p50(tally.searches),
                p50(tally.adds) if tally.adds else "",
            ]
            for name, tally in tallies.items()
        ],
    )
    print(f"OneSelf's whoami, which does no work, p50 ms: {p50(tallies[OURS].empty_calls):.1f}")


if __name__ == "__main__":
    main()
