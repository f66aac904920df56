"""How `remember` slows as its page of facts grows."""

import argparse
import asyncio
import random
from contextlib import AsyncExitStack

from benchmarks.harness import Agent, Instance, running_instance
from benchmarks.report import p50, print_table
from benchmarks.scale import settle

WARM_UP_CALLS = 10
VERBS = ["Likes", "Avoids", "Collects", "Repairs", "Paints", "Studies", "Sells", "Borrows"]
THINGS = ["clocks", "kayaks", "maps", "teapots", "ferns", "radios", "quilts", "bicycles", "stamps", "lamps"]
PLACES = ["Oslo", "Lima", "Kyoto", "Accra", "Perth", "Quito", "Turin", "Hanoi"]


def statement(chance: random.Random, number: int) -> str:
    return f"{chance.choice(VERBS)} {chance.choice(THINGS)} from {chance.choice(PLACES)}, no. {number}"


async def fill(agent: Agent, size: int) -> None:
    """One page, written as `remember` writes it. The fact in its middle has a key."""
    chance = random.Random(size)
    facts = [
        f"- id: fact_{chance.getrandbits(40):010x}\n  statement: {statement(chance, number)}\n  since: 2026-01-01\n"
        for number in range(size)
    ]
    facts[size // 2] += "  key: home\n"
    await agent.call("put_page", source="profile", slug="facts", markdown="## Facts\n" + "".join(facts))
    await agent.wait_for_embeddings("profile")


async def take_turns(instance: Instance, agents: list[Agent], *, calls: int, key: str) -> list[float]:
    """Each agent's median time, in milliseconds."""
    chance = random.Random(key)
    for number in range(WARM_UP_CALLS + calls):
        text = statement(chance, -number - 1)
        for agent in agents:
            answer = await agent.call("remember", statement=f"{text} {key}", key=key)
            assert answer["status"] == "saved"
            assert answer["id"].startswith("profile/facts#"), "The page is full. Choose smaller sizes."
    await instance.wait_for_jobs()
    return [p50(agent.timings["remember"][-calls:]) for agent in agents]


async def measure(instance: Instance, *, sizes: list[int], calls: int) -> None:
    async with AsyncExitStack() as stack:
        agents = [await stack.enter_async_context(instance.agent(owner)) for owner in instance.add_owners(len(sizes))]
        for agent, size in zip(agents, sizes, strict=True):
            await fill(agent, size)
        await instance.wait_for_jobs()
        settle(instance)
        added, ended = [await take_turns(instance, agents, calls=calls, key=key) for key in ("", "home")]
    print_table(
        ["facts on the page", "a new fact, p50 ms", "against the first", "ending one, p50 ms", "against the first"],
        [[size, new, new / added[0], end, end / ended[0]] for size, new, end in zip(sizes, added, ended, strict=True)],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 2_000, 10_000])
    parser.add_argument("--calls", type=int, default=50)
    options = parser.parse_args()
    with running_instance() as instance:
        asyncio.run(measure(instance, sizes=options.sizes, calls=options.calls))


if __name__ == "__main__":
    main()
