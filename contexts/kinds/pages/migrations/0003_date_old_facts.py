"""Dates each fact that has no `since` by the first change in which its page said it.

One page a transaction, so a run that is killed goes on where it stopped.
"""

import re
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.db import migrations

from accounts.tenancy import all_owners_scope

STATEMENT = re.compile(r"\s*(?:[-*+]\s+)?statement[ \t]*[:：](.*)", re.IGNORECASE)


def first_stated(changes: Any) -> dict[str, datetime]:
    """When each statement first stood in the page."""
    seen: set[str] = set()
    times: dict[str, datetime] = {}
    for at, markdown in changes.order_by("pk").values_list("at", "after__markdown").iterator(chunk_size=20):
        new_lines = set(str(markdown).splitlines()) - seen
        seen |= new_lines
        for found in filter(None, map(STATEMENT.fullmatch, new_lines)):
            times.setdefault(found[1].strip(), at)
    return times


def date_old_facts(apps: Any, schema_editor: Any) -> None:
    all_facts, changes = apps.get_model("pages", "Fact").objects, apps.get_model("changes", "Change").objects
    undated = all_facts.filter(since="")
    with all_owners_scope():
        pages = list(undated.values_list("owner_id", "owner__time_zone", "page_id", "page__public_id").distinct())
    for owner_id, time_zone, page_id, item in pages:
        with all_owners_scope():
            times = first_stated(changes.filter(owner_id=owner_id, item=item, suggestion=None))
            facts = list(undated.filter(page_id=page_id).only("statement", "stated_at"))
            for fact in facts:
                first = min(fact.stated_at, times.get(fact.statement, fact.stated_at))
                fact.since = str(first.astimezone(ZoneInfo(time_zone)).date())
            all_facts.bulk_update(facts, ["since"], batch_size=500)


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("pages", "0002_facts_in_time"), ("changes", "0001_initial")]

    operations = [migrations.RunPython(date_old_facts, migrations.RunPython.noop)]
