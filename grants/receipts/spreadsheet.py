"""Receipts as CSV: a row for each id that a call disclosed, streamed a batch at a time."""

import csv
import io
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable

from asgiref.sync import sync_to_async
from django.db.models import Q, QuerySet

from accounts.tenancy import owner_scope
from contexts.core.access import Access
from grants.models import Receipt
from grants.receipts.selectors import disclosures

COLUMNS = ("time", "agent", "operation", "id", "version")
RECEIPTS_AT_ONCE = 1000

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


async def stream_csv(access: Access, receipts: QuerySet[Receipt]) -> AsyncIterator[str]:
    # Without the byte order mark, Excel reads Chinese as another encoding.
    yield "\ufeff" + _csv([COLUMNS])
    rest = receipts
    while True:
        text, last = await sync_to_async(_batch)(access, rest)
        if last is None:
            return
        yield text
        rest = receipts.filter(Q(at__lt=last.at) | Q(pk__lt=last.pk), at__lte=last.at)


def inert(cell: str) -> str:
    """The cell as text that no spreadsheet takes for a formula."""
    return "'" + cell if cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(_FORMULA_STARTS) else cell


def _batch(access: Access, receipts: QuerySet[Receipt]) -> tuple[str, Receipt | None]:
    shown = defaultdict(list)
    with owner_scope(access.owner.pk):
        batch = list(receipts[:RECEIPTS_AT_ONCE])
        for disclosure in disclosures(access, batch):
            shown[disclosure.receipt.pk].append((disclosure.id, disclosure.version))
    rows = (
        (one.at.astimezone(access.owner.zone).isoformat(timespec="seconds"), one.actor.label, one.operation, *cells)
        for one in batch
        for cells in shown[one.pk] or [("", "")]
    )
    return _csv(rows), batch[-1] if batch else None


def _csv(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    # Quoted throughout, since some spreadsheets also split at a bare semicolon.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(inert, row) for row in rows)
    return text.getvalue()
