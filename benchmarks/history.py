"""What facts that were remembered one at a time cost to keep, to undo and to erase."""

import argparse
import random
import time
from collections.abc import Callable

from benchmarks.harness import running_instance
from benchmarks.remember import statement
from benchmarks.report import print_table

TABLE_BYTES = "SELECT pg_total_relation_size('changes_change') + pg_total_relation_size('pages_factversion')"


def measure(owner_id: int, *, facts: int, weigh_at: int) -> list[float]:
    """Megabytes of quota and of history's tables after `weigh_at` facts, then the seconds to erase one and undo all."""
    from django.db import connection, transaction

    from accounts.models import Actor, Job, Usage, User
    from accounts.tenancy import owner_scope
    from contexts.core.access import Access
    from contexts.features.erase.services.facts import erase_fact
    from contexts.features.undo.services import undo_actor
    from contexts.kinds.pages.models import Fact
    from contexts.kinds.pages.services.facts import remember

    def table_bytes() -> int:
        with connection.cursor() as cursor:
            cursor.execute(TABLE_BYTES)
            return int(cursor.fetchone()[0])

    def timed(work: Callable[[], object], *, facts_left: int) -> float:
        with owner_scope(owner_id):
            started = time.perf_counter()
            work()
            seconds = time.perf_counter() - started
            assert Fact.objects.count() == facts_left
            # So that the next measurement finds all the facts again.
            transaction.set_rollback(True)
        return seconds

    owner, chance, empty = User.objects.get(pk=owner_id), random.Random(facts), table_bytes()
    agent = Actor.objects.create(owner=owner, kind=Actor.Kind.GRANT, label="Agent")
    ids, sizes = [], []
    for number in range(1, facts + 1):
        with owner_scope(owner_id):
            ids.append(remember(Access.of_owner(owner, actor=agent), statement=statement(chance, number)).id)
            # No worker competes for the processor.
            Job.objects.filter(owner=owner).delete()
        if number == min(weigh_at, facts):
            sizes = [Usage.objects.get(owner=owner).bytes / 1e6, (table_bytes() - empty) / 1e6]
    access = Access.of_owner(owner)
    # The first fact is in every version, so erasing it rewrites them all.
    erasing = timed(lambda: erase_fact(access, id=ids[0]), facts_left=facts - 1)
    return [*sizes, erasing, timed(lambda: undo_actor(access, actor=agent), facts_left=0)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_200, 12_000])
    parser.add_argument("--weigh-at", type=int, default=10_000)
    options = parser.parse_args()
    with running_instance(ONESELF_EMBEDDING_MODEL="off") as instance:
        owners = instance.add_owners(len(options.sizes))
        instance.set_up_django()
        rows = [
            [size, min(size, options.weigh_at), *measure(owner.id, facts=size, weigh_at=options.weigh_at)]
            for owner, size in zip(owners, options.sizes, strict=True)
        ]
    print_table(["facts", "weighed at", "quota, MB", "history's tables, MB", "erasing one, s", "undoing all, s"], rows)


if __name__ == "__main__":
    main()
