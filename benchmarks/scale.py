"""How `search` slows as one owner grows, and whether a small owner feels the others."""

import argparse
import asyncio
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import psycopg

from benchmarks.datasets import DEPTH, Person, read_people
from benchmarks.harness import Agent, Instance, Owner, running_instance
from benchmarks.quality import OneSelf
from benchmarks.report import p50, p95, print_table

if TYPE_CHECKING:
    from benchmarks.corpus import Corpus

PASSAGES_OF_EACH_OTHER = 50
WARM_UP_CALLS = 10


def fill(instance: Instance, people: list[Person], *, sizes: list[int], others: int) -> dict[Owner, "Corpus"]:
    instance.set_up_django()
    from benchmarks.corpus import CorpusMaker

    maker = CorpusMaker([note.content for person in people for note in person.notes])
    print(f"Adding {others:,} other owners", file=sys.stderr)
    for owner in instance.add_owners(others):
        maker.make(PASSAGES_OF_EACH_OTHER).store(owner.id)
    corpora = dict(zip(instance.add_owners(len(sizes)), map(maker.make, sizes), strict=True))
    for owner, corpus in corpora.items():
        print(f"Adding an owner with {len(corpus.entries):,} passages", file=sys.stderr)
        corpus.store(owner.id)
    return corpora


def settle(instance: Instance) -> None:
    """Do now what PostgreSQL would otherwise do by itself in the middle of the measurement."""
    with psycopg.connect(instance.layout.database_url(), autocommit=True) as connection:
        connection.execute("VACUUM ANALYZE search_passage, search_signature, search_posting")


async def take_turns(agents: list[Agent], queries: list[str]) -> list[list[list[str]]]:
    """For each agent, the ids that each query found."""
    found: list[list[list[str]]] = [[] for _ in agents]
    for query in queries[:WARM_UP_CALLS] + queries:
        for agent, lists in zip(agents, found, strict=True):
            answer = await agent.call("search", query=query, limit=DEPTH)
            lists.append([result["id"] for result in answer["results"]])
    for agent in agents:
        del agent.timings["search"][: -len(queries)]
    return [lists[-len(queries) :] for lists in found]


async def measure_growth(instance: Instance, corpora: dict[Owner, "Corpus"], queries: list[str]) -> None:
    async with AsyncExitStack() as stack:
        agents = [await stack.enter_async_context(instance.agent(owner)) for owner in corpora]
        found = await take_turns(agents, queries)
    rows = []
    for corpus, agent, lists in zip(corpora.values(), agents, found, strict=True):
        times = agent.timings["search"]
        exact = sum(ids == corpus.best(query, limit=DEPTH) for query, ids in zip(queries, lists, strict=True))
        growth = p95(times) / p95(agents[0].timings["search"])
        rows.append([len(corpus.entries), p50(times), p95(times), growth, f"{exact} of {len(queries)}"])
    print_table(["passages", "search p50 ms", "p95 ms", "p95 against the first", "top 10 equal to brute force"], rows)


async def measure_neighbours(alone: Instance, crowded: Instance, person: Person) -> None:
    """Two instances and not one before and after, so that the calls can take turns."""
    async with AsyncExitStack() as stack:
        agents = []
        for instance in (alone, crowded):
            agents.append(await stack.enter_async_context(instance.agent(instance.add_owners(1)[0])))
            memory = OneSelf(agents[-1])
            for note in person.notes:
                await memory.add(note)
            await memory.settle()
            settle(instance)
        await take_turns(agents, [question.query for question in person.questions])
    quiet, busy = (p50(agent.timings["search"]) for agent in agents)
    print_table(
        [f"an owner with {len(person.notes)} notes", "search p50 ms", "against alone"],
        [["alone", quiet, 1.0], ["among all the others", busy, busy / quiet]],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--others", type=int, default=1_000)
    parser.add_argument("--queries", type=int, default=200)
    options = parser.parse_args()
    people = read_people(options.data)
    queries = [question.query for person in people for question in person.questions]
    queries = queries[:: max(len(queries) // options.queries, 1)][: options.queries]
    with running_instance() as crowded, running_instance() as alone:
        corpora = fill(crowded, people, sizes=options.sizes, others=options.others)
        settle(crowded)
        asyncio.run(measure_growth(crowded, corpora, queries))
        asyncio.run(measure_neighbours(alone, crowded, people[0]))


if __name__ == "__main__":
    main()
