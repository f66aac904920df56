"""`who_am_i` on a full account against a bare `whoami`, and what one `remember` on a long page embeds."""

import argparse
import asyncio

from benchmarks.harness import Agent, Instance, Owner, running_instance
from benchmarks.report import p50, p95, print_table

PAGES = 200
FACTS = 2_000
THINGS = ["sailing", "green tea", "the cello", "Rust", "Lisbon", "gardening", "chess", "long walks", "pottery"]


async def fill(agent: Agent) -> None:
    for number in range(PAGES - 1):
        thing = THINGS[number % len(THINGS)]
        body = f"Notes on {thing}, part {number}. It took up most of that spring, and I would do it again.\n" * 5
        markdown = f"---\ntitle: On {thing} {number}\npinned: {str(number < 4).lower()}\n---\n{body}"
        await agent.call("put_page", source="profile", slug=f"page-{number}", markdown=markdown)
    facts = "".join(
        f"- id: fact_{number}\n  statement: Spent week {number} on {THINGS[number % len(THINGS)]}\n"
        for number in range(FACTS)
    )
    await agent.call("put_page", source="profile", slug="facts", markdown=f"## Facts\n{facts}")
    await agent.wait_for_embeddings("profile")


def stored_vectors(instance: Instance, owner: Owner) -> set[tuple[int, str]]:
    """Each passage with the transaction that last wrote its vector's row."""
    return set(instance.query(owner, "SELECT passage_id, xmin::text FROM search_signature"))


async def measure(instance: Instance, *, calls: int) -> None:
    (owner,) = instance.add_owners(1)
    async with instance.agent(owner) as agent, instance.agent(owner) as on_topic:
        await fill(agent)
        for _ in range(calls):
            await agent.call("whoami")
            await agent.call("who_am_i")
            await on_topic.call("who_am_i", topic="music")
        most_embedded = 0
        for number in range(20):
            before = stored_vectors(instance, owner)
            await agent.call("remember", statement=f"Keeps {number + 2} beehives on the roof", source="profile")
            await agent.wait_for_embeddings("profile")
            most_embedded = max(most_embedded, len(stored_vectors(instance, owner) - before))
    timings = {tool: agent.timings[tool] for tool in ("whoami", "who_am_i", "remember")}
    timings["who_am_i with a topic"] = on_topic.timings["who_am_i"]
    print_table(
        [f"{PAGES} pages, {FACTS:,} facts", "p50 ms", "p95 ms", "p50 against whoami"],
        [[name, p50(times), p95(times), p50(times) / p50(timings["whoami"])] for name, times in timings.items()],
    )
    print(f"Passages embedded by one remember, at most: {most_embedded}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=200)
    options = parser.parse_args()
    with running_instance() as instance:
        asyncio.run(measure(instance, calls=options.calls))


if __name__ == "__main__":
    main()
