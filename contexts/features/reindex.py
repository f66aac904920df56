from accounts.jobs import background
from accounts.models import User
from accounts.quotas import lock_account, recount
from accounts.tenancy import owner_scope
from contexts.core.kind import kind_named, kinds

ITEMS_A_TURN = 50


def reindex(owner: User) -> None:
    """Rebuild every projection from the items. No text changes, and no version is added."""
    with owner_scope(owner.pk):
        lock_account(owner)
        for kind in kinds():
            kind.reindex(owner)
        recount(owner)


@background(name="reindex_kind", queue="bulk")
def reindex_kind(owner_id: int, key: str) -> None:
    """For a migration to queue when the index changes. `key` is a kind's name and the last row done: `page:0`."""
    name, _, last_done = key.partition(":")
    kind, owner = kind_named(name), User.objects.get(pk=owner_id)
    with owner_scope(owner_id):
        lock_account(owner)
        rows = list(kind.model.objects.filter(owner=owner, pk__gt=int(last_done)).order_by("pk")[:ITEMS_A_TURN])
        for row in rows:
            kind.reindex_row(owner, row)
        if len(rows) == ITEMS_A_TURN:
            reindex_kind.enqueue(owner_id, f"{name}:{rows[-1].pk}")
