"""What the home page gathers from the other apps."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from contexts.core.access import Access
from grants.models import Receipt
from grants.receipts.selectors import find_receipts, readers_of

LATELY = timedelta(days=7)


def recent_readers(access: Access) -> QuerySet[Receipt, Any]:
    return readers_of(find_receipts(access).filter(at__gt=timezone.now() - LATELY))
