"""OneSelf, mem0 and Basic Memory on the same notes and questions, taking turns call by call."""

import argparse
import asyncio
import sys
import tempfile
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

from benchmarks.datasets import Person, read_people
from benchmarks.harness import Agent, Instance, bare_server, connected, next_line, running_instance, started
from benchmarks.peers.environments import basic_memory_programs, mem0_programs
from benchmarks.peers.memories import Memory, basic_memory, mem0
from benchmarks.quality import OneSelf
from benchmarks.report import p50, p95, print_table

OURS = "OneSelf"
SHARED = "mem0, default store for all owners"
FLOOR_CALLS = 30


@dataclass
class Tally:
    recalls: list[float] = field(default_factory=list)
    searches: list[float] = field(default_factory=list)
    adds: list[float] = field(default_factory=list)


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


async def measure_floor(bare: Agent, memories: dict[str, Memory], person: Person) -> None:
    """Calls the bare server in `search`'s place, after the peers have had their turns."""
    for question in person.questions[:FLOOR_CALLS]:
        for name, memory in memories.items():
            if name != OURS:
                await memory.search(question.query)
        await bare.call("ask")


async def measure(instance: Instance, people: list[Person], *, url: str, bare_url: str, folder: Path) -> None:
    """A fresh store for each owner is a peer's best case. OneSelf, like one of the mem0s, keeps all in one."""
    tallies: dict[str, Tally] = defaultdict(Tally)
    async with connected(bare_url) as bare:
        with mem0(folder / "qdrant", embeddings_url=url) as shared:
            for number, (person, owner) in enumerate(zip(people, instance.add_owners(len(people)), strict=True), 1):
                print(f"Owner {number} of {len(people)}", file=sys.stderr)
                async with instance.agent(owner) as agent, fresh_peers(instance, folder, number, url=url) as peers:
                    memories = {
                        OURS: OneSelf(agent),
                        SHARED: shared.of(owner.handle),
                        **peers,
                    }
                    await compare(memories, person, tallies)
                    await measure_floor(bare, memories, person)
    report(tallies, floor=bare.timings["ask"])


@asynccontextmanager
async def fresh_peers(instance: Instance, folder: Path, number: int, *, url: str) -> AsyncIterator[dict[str, Memory]]:
    with (
        mem0(folder / f"qdrant_{number}", embeddings_url=url) as default,
        mem0(folder / f"pgvector_{number}", embeddings_url=url, postgres=instance.layout) as on_pgvector,
    ):
        async with basic_memory(folder / f"basic_{number}", embeddings_url=url) as basic:
            yield {"mem0, default store": default, "mem0, pgvector": on_pgvector, "Basic Memory": basic}


def report(tallies: dict[str, Tally], *, floor: list[float]) -> None:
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
    print(f"A bare SDK server whose tool makes one query, p50 ms: {p50(floor):.1f}")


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
        bare_server(instance) as bare_url,
        tempfile.TemporaryDirectory(prefix="oneself-peers-") as folder,
    ):
        asyncio.run(measure(instance, people, url=next_line(embeddings), bare_url=bare_url, folder=Path(folder)))


if __name__ == "__main__":
    main()
