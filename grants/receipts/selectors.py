"""Finding receipts, and the version of each item that a receipt stands for."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Count, Max, QuerySet

from accounts.models import Actor
from contexts.changes.models import Change
from contexts.core.access import Access
from grants.models import Receipt


@dataclass(frozen=True)
class Disclosure:
    receipt: Receipt
    id: str
    item: str
    # Empty if the version has since been purged or erased.
    version: str


def find_receipts(
    access: Access,
    *,
    agent: Actor | None = None,
    item: str = "",
    operation: str = "",
    first_day: date | None = None,
    last_day: date | None = None,
) -> QuerySet[Receipt]:
    """Newest first. Days are the owner's, and a fact's id finds the calls that showed that fact by its id."""
    access.require_owner()
    receipts = Receipt.objects.filter(owner=access.owner).select_related("actor").order_by("-at", "-pk")
    if agent:
        receipts = receipts.filter(actor=agent)
    if item:
        receipts = receipts.filter(seen__has_key=item) if "#" in item else receipts.filter(items__contains=[item])
    if operation:
        receipts = receipts.filter(operation=operation)
    if first_day:
        receipts = receipts.filter(at__gte=datetime.combine(first_day, time(), access.owner.zone))
    if last_day:
        receipts = receipts.filter(at__lt=datetime.combine(last_day + timedelta(days=1), time(), access.owner.zone))
    return receipts


def readers_of(receipts: QuerySet[Receipt]) -> QuerySet[Receipt, Any]:
    """Each agent among the receipts with its `calls` and its `last`, the latest first."""
    return receipts.values("actor", "actor__label").annotate(calls=Count("pk"), last=Max("at")).order_by("-last")


def disclosures(access: Access, receipts: Sequence[Receipt]) -> Iterator[Disclosure]:
    """A receipt that names no version means the one current at its time, which the item's history gives."""
    unnamed = {seen.partition("#")[0] for one in receipts for seen, version in one.seen.items() if not version}
    history: dict[str, list[tuple[datetime, str]]] = defaultdict(list)
    changes = Change.objects.applied().filter(owner=access.owner, item__in=unnamed).exclude(version="")
    for item, at, version in changes.order_by("pk").values_list("item", "at", "version"):
        history[item].append((at, version))
    for receipt in receipts:
        for seen, version in sorted(receipt.seen.items()):
            item = seen.partition("#")[0]
            if not version and (earlier := bisect_right(history[item], receipt.at, key=lambda step: step[0])):
                version = history[item][earlier - 1][1]
            yield Disclosure(receipt, seen, item, version)
