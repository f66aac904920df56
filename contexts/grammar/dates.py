"""Dates of facts and timeline entries, and the moment at which a fact expires."""

import calendar
import re
from datetime import date, datetime, time, timedelta, tzinfo

from .errors import GrammarError, excerpt, gettext_noop

_WESTERN = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?")
_CHINESE = re.compile(r"(\d{4}) ?年(?: ?(\d\d?) ?月(?: ?(\d\d?) ?[日号]?)?)?")
# A day's margin at each end of the calendar lets a moment be moved to any time zone.
_EARLIEST, _LATEST = date(1, 1, 3), date(9999, 12, 29)


def read_date(text: str) -> str | None:
    """`YYYY`, `YYYY-MM` or `YYYY-MM-DD`, or None if the text is no real date."""
    found = _WESTERN.fullmatch(text) or _CHINESE.fullmatch(text)
    if not found:
        return None
    year, *rest = (int(part) for part in found.groups() if part)
    try:
        date(year, *[*rest, 1, 1][:2])
    except ValueError:
        return None
    return f"{year:04}" + "".join(f"-{part:02}" for part in rest)


def clean_date(text: str) -> str:
    if found := read_date(text.strip()):
        return found
    raise GrammarError(
        gettext_noop("“%(value)s” is not a date. Write YYYY, YYYY-MM or YYYY-MM-DD."), value=excerpt(text)
    )


def read_expiry(text: str) -> datetime | None:
    """The first moment at which the fact no longer holds. It is naive unless the text names a zone."""
    if day := read_date(text):
        return datetime.combine(min(max(_last_day(day), _EARLIEST), _LATEST) + timedelta(days=1), time())
    if not re.match(r"\d{4}-\d\d-\d\d[Tt ]\d", text):
        return None
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    return datetime.combine(min(max(moment.date(), _EARLIEST), _LATEST), moment.timetz())


def expires_at(valid_until: str, zone: tzinfo) -> datetime:
    """A bare date lasts through that day (or month, or year) in `zone`."""
    moment = read_expiry(valid_until.strip())
    if moment is None:
        raise GrammarError(
            gettext_noop("“%(value)s” is not a date or a timestamp. Write valid_until as YYYY-MM-DD."),
            value=excerpt(valid_until),
        )
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _last_day(period: str) -> date:
    year, month, day = [*map(int, period.split("-")), 0, 0][:3]
    month = month or 12
    return date(year, month, day or calendar.monthrange(year, month)[1])
