"""Finding receipts, and the version of each item that a receipt stands for."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Count, Max, Q, QuerySet

from accounts.models import Actor
from contexts.changes.display import Named, name_identities
from contexts.changes.models import Change
from contexts.core.access import Access
from contexts.kinds.pages.models import FactVersion
from contexts.kinds.pages.selectors.history import moved_page, page_named
from grants.models import Receipt

ITEMS_A_ROW = 4


@dataclass(frozen=True)
class Disclosure:
    receipt: Receipt
    id: str
    item: str
    # Empty if the receipt names none and history no longer tells.
    version: str
    identity: str
    # Whether history still has that version.
    is_kept: bool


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
        receipts = receipts.filter(_showing(access, item))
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


def with_item_names(access: Access, receipts: Sequence[Receipt]) -> list[tuple[Receipt, list[Named], int]]:
    """Each receipt with the names of its first items, and how many more it has."""
    shown = [list(zip(receipt.identities, receipt.items[:ITEMS_A_ROW], strict=False)) for receipt in receipts]
    names = name_identities(access, dict(pair for pairs in shown for pair in pairs))
    return [
        (receipt, [names[identity] for identity, _item in pairs], len(receipt.items[ITEMS_A_ROW:]))
        for receipt, pairs in zip(receipts, shown, strict=True)
    ]


def disclosures(access: Access, receipts: Sequence[Receipt]) -> Iterator[Disclosure]:
    """A receipt that names no version means the one current at its time, which the item's history gives."""
    identities = {identity for receipt in receipts for identity in receipt.identities}
    history: dict[str, list[tuple[datetime, str]]] = defaultdict(list)
    changes = Change.objects.applied().filter(owner=access.owner, identity__in=identities).exclude(version="")
    for identity, at, version in changes.order_by("pk").values_list("identity", "at", "version"):
        history[identity].append((at, version))
    kept = {(identity, version) for identity, steps in history.items() for _at, version in steps}
    for receipt in receipts:
        identity_of = dict(zip(receipt.items, receipt.identities, strict=False))
        for seen, version in sorted(receipt.seen.items()):
            item = seen.partition("#")[0]
            identity = identity_of.get(item, item)
            if not version and (earlier := bisect_right(history[identity], receipt.at, key=lambda step: step[0])):
                version = history[identity][earlier - 1][1]
            yield Disclosure(receipt, seen, item, version, identity, is_kept=(identity, version) in kept)


def _showing(access: Access, id: str) -> Q:
    """The receipts of what has this id now, under every id that it has had. Or else those of the id itself."""
    item, is_record, short_id = id.partition("#")
    page = (page_named(access, item) or moved_page(access, item)) if "/" in item else None
    if page is None:
        return Q(seen__has_key=id) if is_record else Q(items__contains=[item]) | Q(identities__contains=[item])
    if not is_record:
        return Q(identities__contains=[page.identity])
    own = FactVersion.objects.filter(owner=access.owner)
    fact = own.filter(page=page.identity, short_id=short_id).order_by("-pk").values("fact")[:1]
    places = {(page.identity, short_id), *own.filter(fact__in=fact).values_list("page", "short_id")}
    pages = {identity for identity, _short_id in places}
    names = set(
        Change.objects.filter(owner=access.owner, identity__in=pages).values_list("identity", "item").distinct()
    )
    ids = [f"{name}#{short}" for identity, short in places for named, name in names if named == identity]
    return Q(seen__has_any_keys=[id, *ids], identities__overlap=list(pages))
