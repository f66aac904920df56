"""Points each change at its item's identity, stores pages' changes as deltas, and gives facts their identities.

Each step is a transaction of its own and picks only rows that are still in the old form, so a run that is killed goes
on where it stopped.
"""

import hashlib
from types import SimpleNamespace
from typing import Any

from django.db import connection, migrations
from django.db.models import F

from accounts.tenancy import owner_scope
from contexts.changes.storage import store_states
from contexts.kinds.pages.fact_history import record_steps, step_of
from contexts.kinds.pages.summary import summarize

# Each may hold two whole pages.
CHANGES_AT_ONCE = 50
CONVERTED = ["before", "after", "delta", "snapshot", "replay_cost", "summary", "size"]

# A page that was only ever suggested has no row.
IDENTIFY = """
    UPDATE changes_change AS change SET identity = CASE WHEN kind <> 'page' THEN item ELSE coalesce(
        (SELECT identity FROM pages_page WHERE owner_id = change.owner_id AND public_id = change.item),
        'page_' || left(md5(change.batch::text || change.item), 20)
    ) END WHERE owner_id = %s AND identity = ''
"""
# The rows of facts know what history does not: confirmations, and the authors that an import brought along.
COPY_AUTHORS = """
    UPDATE pages_factversion AS version SET author_id = fact.author_id, stated_at = fact.stated_at,
        vouched_by = CASE WHEN fact.author_id <> version.author_id AND actor.kind = 'owner'
            THEN ARRAY[fact.author_id] ELSE version.vouched_by END
    FROM pages_fact AS fact JOIN pages_page AS page ON page.id = fact.page_id
        JOIN accounts_actor AS actor ON actor.id = fact.author_id
    WHERE version.owner_id = %s AND version.page = page.identity AND version.removed_by_id IS NULL
        AND version.short_id = split_part(fact.public_id, '#', 2)
        AND (version.author_id, version.stated_at) IS DISTINCT FROM (fact.author_id, fact.stated_at)
"""


def convert(apps: Any, schema_editor: Any) -> None:
    for owner in apps.get_model("accounts", "User").objects.only("handle").order_by("pk"):
        convert_account(apps, owner)


def convert_account(apps: Any, owner: Any) -> None:
    changes = apps.get_model("changes", "Change").objects.filter(owner=owner)
    with owner_scope(owner.pk), connection.cursor() as cursor:
        cursor.execute(IDENTIFY, [owner.pk])
        if cursor.rowcount:
            join_moves(changes, apps.get_model("pages", "Page")._base_manager.filter(owner=owner))
    has_more = True
    while has_more:
        with owner_scope(owner.pk):
            has_more = convert_some(apps, owner, changes)
    with owner_scope(owner.pk), connection.cursor() as cursor:
        cursor.execute(COPY_AUTHORS, [owner.pk])


def join_moves(changes: Any, pages: Any) -> None:
    """A move was a new page and a deletion, which left a copy in the trash. It becomes one change of one page."""
    moves = changes.filter(action="move_page", suggestion=None)
    for number in list(moves.filter(after__isnull=True).order_by("-pk").values_list("pk", flat=True)):
        departure = changes.get(pk=number)
        arrival = moves.filter(batch=departure.batch, before__isnull=True).first()
        if arrival is None:
            continue
        earlier = changes.filter(item=departure.item, pk__lt=departure.pk)
        if arrival.source == departure.source:
            # A move within a source gave the page's other changes the new name.
            earlier = earlier.filter(action="move_page") | earlier.exclude(suggestion=None)
        earlier.update(identity=arrival.identity)
        changes.filter(pk=arrival.pk).update(before=departure.before, moved_from=departure.item)
        departure.delete()
    used = changes.filter(suggestion=None).values("identity")
    pages.exclude(deleted_at=None).exclude(identity__in=used).delete()


def convert_some(apps: Any, owner: Any, changes: Any) -> bool:
    waiting = changes.filter(kind="page", delta__isnull=True).order_by("pk")
    some = list(waiting[:CHANGES_AT_ONCE])
    if not some:
        return False
    # A fact that moved is matched within its commit, so that is never split.
    some += waiting.filter(pk__gt=some[-1].pk, batch=some[-1].batch, action="move_fact")
    model, steps, growth = apps.get_model("pages", "FactVersion"), [], 0
    previous: dict[str, Any] = {}
    for change in some:
        if change.identity not in previous:
            earlier = changes.filter(identity=change.identity, suggestion=None, pk__lt=change.pk)
            previous[change.identity] = earlier.only("version", "replay_cost").order_by("pk").last()
        last, before, after = previous[change.identity], change.before, change.after
        old, new = (state["markdown"] if state else "" for state in (before, after))
        follows = last is not None and last.version == hashlib.sha256(old.encode()).hexdigest()
        growth -= change.size
        store_states(
            change, before=before, after=after, field="markdown", replay_cost=last.replay_cost if follows else None
        )
        growth += change.size
        if change.suggestion_id:
            change.summary = summarize(old, new if after else None)
            continue
        if before and not follows:
            steps.append(step_of(purged_before(change), "", old))
        steps.append(step_of(change, old, new))
        previous[change.identity] = change
    changes.bulk_create(some, update_conflicts=True, unique_fields=["id"], update_fields=CONVERTED)
    growth += sum(version.size for version in record_steps(model, owner, steps))
    apps.get_model("accounts", "Usage").objects.filter(owner=owner).update(bytes=F("bytes") + growth)
    return True


def purged_before(change: Any) -> SimpleNamespace:
    """Stands for the purged changes that wrote the text which this one starts from."""
    fields = {"identity": change.identity, "actor_id": None, "at": change.at, "action": "", "delta": []}
    return SimpleNamespace(pk=None, batch=object(), before={}, **fields)


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("pages", "0004_identity")]

    operations = [migrations.RunPython(convert)]
