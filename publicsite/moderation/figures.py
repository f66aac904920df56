"""Totals over all accounts, by day in UTC."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta

from django.db.models import Count, Min
from django.db.models.functions import TruncDate
from django.utils import timezone

from accounts.models import User
from accounts.tenancy import all_owners_scope
from grants.models import Receipt
from publicsite.moderation.models import DailyCalls

DAYS_SHOWN = 30


def tally_calls() -> None:
    """Count the last counted day again, and those since. A worker does it: no request may see every owner's rows."""
    with all_owners_scope():
        receipts = Receipt.objects.all()
        if last := DailyCalls.objects.filter(day__lte=timezone.now().date()).order_by("day").last():
            receipts = receipts.filter(pk__gte=last.first_receipt, at__gte=_midnight(last.day))
        days = receipts.values_list(TruncDate("at", tzinfo=UTC)).annotate(calls=Count("pk"), first=Min("pk"))
        for day, calls, first in days:
            DailyCalls.objects.update_or_create(day=day, defaults={"calls": calls, "first_receipt": first})


def calls_by_day() -> dict[date, int]:
    return _every_day(DailyCalls.objects.filter(day__gte=_first_day()).values_list("day", "calls"))


def signups_by_day() -> dict[date, int]:
    recent = User.objects.filter(date_joined__gte=_midnight(_first_day()))
    return _every_day(recent.values_list(TruncDate("date_joined", tzinfo=UTC)).annotate(Count("pk")))


def _every_day(counts: Iterable[tuple[date, int]]) -> dict[date, int]:
    known, first = dict(counts), _first_day()
    return {day: known.get(day, 0) for day in (first + timedelta(days=n) for n in range(DAYS_SHOWN))}


def _first_day() -> date:
    return timezone.now().date() - timedelta(days=DAYS_SHOWN - 1)


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC)
