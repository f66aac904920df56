"""How long migrating an account that 0.1.0 filled takes, with the migration killed halfway and run again."""

import argparse
import asyncio
import hashlib
import random
import sys
import time
from pathlib import Path

import psycopg

from benchmarks.harness import CHECKOUT, Instance, Owner, running_instance, started
from benchmarks.remember import statement
from benchmarks.report import print_table

CONVERTED = "SELECT FROM changes_change WHERE delta IS NOT NULL"
HAS_COLUMN = "SELECT FROM information_schema.columns WHERE table_name = 'changes_change' AND column_name = 'delta'"


async def fill(instance: Instance, owner: Owner, facts: int) -> None:
    chance = random.Random(facts)
    async with instance.agent(owner) as agent:
        for number in range(facts):
            await agent.call("remember", statement=statement(chance, number))
    await instance.wait_for_jobs()


def migrate(instance: Instance, *, kill_at: int | None) -> float:
    """Returns the seconds that it ran, starting Python included."""
    began = time.perf_counter()
    with (
        started([sys.executable, "-m", "oneself_site", "migrate"], instance.environment) as child,
        psycopg.connect(instance.layout.database_url(), autocommit=True) as database,
    ):
        database.execute("SET oneself.all_owners = on")
        while kill_at and child.poll() is None:
            if database.execute(HAS_COLUMN).rowcount and database.execute(CONVERTED).rowcount >= kill_at:
                child.kill()
            time.sleep(0.1)
        assert child.wait() == (-9 if kill_at else 0)
    return time.perf_counter() - began


def check_versions(owner_id: int, facts: int) -> float:
    """Returns the megabytes charged."""
    from accounts.models import Usage
    from accounts.tenancy import owner_scope
    from contexts.changes.models import Change
    from contexts.changes.selectors.history import edits_of

    with owner_scope(owner_id):
        changes = list(Change.objects.order_by("pk"))
        texts = [(edit.after or {})["markdown"] for edit in edits_of(changes)]
    assert [hashlib.sha256(text.encode()).hexdigest() for text in texts] == [change.version for change in changes]
    assert [text.count("statement:") for text in texts] == list(range(1, facts + 1))
    return Usage.objects.get(owner=owner_id).bytes / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="of 0.1.0")
    parser.add_argument("--facts", type=int, default=1_200)
    options = parser.parse_args()
    with running_instance(options.checkout.resolve(), ONESELF_EMBEDDING_MODEL="off") as instance:
        (owner,) = instance.add_owners(1)
        asyncio.run(fill(instance, owner, options.facts))
        instance.environment["PYTHONPATH"] = str(CHECKOUT)
        seconds = [migrate(instance, kill_at=options.facts // 2), migrate(instance, kill_at=None)]
        instance.set_up_django()
        row = [options.facts, *seconds, check_versions(owner.id, options.facts)]
    print_table(["facts", "until killed, s", "the second run, s", "quota afterwards, MB"], [row])


if __name__ == "__main__":
    main()
