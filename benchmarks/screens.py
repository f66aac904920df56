"""How About me and the inbox slow as facts and suggestions pile up."""

import argparse
import asyncio
import time

from benchmarks.harness import Instance, Owner, running_instance
from benchmarks.remember import fill
from benchmarks.report import p50, print_table
from benchmarks.scale import settle

SIZES = [(200, 10), (10_000, 500)]
SCREENS = {"About me": "/app/", "Inbox": "/app/inbox/"}
WARM_UP_VIEWS = 3


async def add_facts(instance: Instance, owners: list[Owner]) -> None:
    for owner, (facts, _suggestions) in zip(owners, SIZES, strict=True):
        async with instance.agent(owner) as agent:
            await fill(agent, facts)


def add_suggestions(owner: Owner, count: int) -> None:
    from accounts.models import User
    from tests.agents import agent_for

    agent = agent_for(User.objects.get(pk=owner.id), "*:suggest")
    for number in range(count):
        assert agent.remember(statement=f"Has visited island no. {number}")["status"] == "pending"


def time_screens(instance: Instance, owners: list[Owner], *, views: int) -> None:
    """Through Django's test client, so that the queries can be counted."""
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from accounts.models import User

    clients = [Client(headers={"Host": instance.url.partition("//")[2]}) for _owner in owners]
    for client, owner in zip(clients, owners, strict=True):
        client.force_login(User.objects.get(pk=owner.id))
    rows = []
    for name, path in SCREENS.items():
        times: list[list[float]] = [[] for _client in clients]
        queries = [0] * len(clients)
        for _view in range(WARM_UP_VIEWS + views):
            for number, client in enumerate(clients):
                started = time.perf_counter()
                with CaptureQueriesContext(connection) as captured:
                    assert client.get(path).status_code == 200
                times[number].append(1000 * (time.perf_counter() - started))
                queries[number] = len(captured)
        small, large = (p50(taken[WARM_UP_VIEWS:]) for taken in times)
        rows.append([name, small, large, large / small, " and ".join(map(str, queries))])
    print_table(["screen", *(f"{facts:,} and {waiting}, p50 ms" for facts, waiting in SIZES), "ratio", "queries"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--views", type=int, default=15)
    options = parser.parse_args()
    with running_instance(ONESELF_OPEN_SUGGESTIONS="1000") as instance:
        owners = instance.add_owners(len(SIZES))
        asyncio.run(add_facts(instance, owners))
        instance.set_up_django()
        for owner, (_facts, suggestions) in zip(owners, SIZES, strict=True):
            add_suggestions(owner, suggestions)
        asyncio.run(instance.wait_for_jobs())
        settle(instance)
        time_screens(instance, owners, views=options.views)


if __name__ == "__main__":
    main()
