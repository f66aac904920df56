"""Dates as exports, people and spreadsheets spell them.

dateutil would fill in a missing day or month and pick one reading of 01/02/2024. Both would change a fact's meaning.
"""

import re
import unicodedata
from datetime import UTC, datetime

from django.utils.translation import gettext as _

from accounts.errors import Invalid
from contexts import grammar

_MONTHS = ("january february march april may june july august september october november december").split()  # noqa: SIM905
_TIME_OF_DAY = re.compile(r"(?<=\d)(?:t|,? )\d\d?:\d\d.*")
_ONGOING = {"", "present", "current", "now", "ongoing", "today", "至今", "现在", "-"}


def is_ongoing(text: str) -> bool:
    return text.strip().lower() in _ONGOING


def read_date(text: str) -> str:
    """`YYYY`, `YYYY-MM` or `YYYY-MM-DD`. A date that could be read in two ways is refused, never guessed."""
    readings = possible_dates(text)
    if len(readings) == 1:
        return readings.pop()
    if readings:
        raise Invalid(_("“%(value)s” can be read as two different dates. Write it as YYYY-MM-DD.") % {"value": text})
    raise Invalid(_("“%(value)s” is not a date. Write YYYY, YYYY-MM or YYYY-MM-DD.") % {"value": text[:60]})


def possible_dates(text: str) -> set[str]:
    plain = _TIME_OF_DAY.sub("", unicodedata.normalize("NFKC", text[:60]).strip().lower())
    plain = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|[年月日号]|(?<=^\d{4})\.0$", " ", plain)
    return {found for parts in _orders(re.findall(r"\d+|[^\W\d]+", plain)) if (found := _real(parts))}


def date_or_text(value: object) -> str:
    """For a date that is only shown: tidied if it is clear, and otherwise as it was written."""
    if isinstance(value, int | float) and 10**8 < value < 10**13:
        seconds = value / 1000 if value > 10**11 else value
        return datetime.fromtimestamp(seconds, UTC).date().isoformat()
    text = str(value).strip() if isinstance(value, str | int) else ""
    try:
        return read_date(text)
    except Invalid:
        return text


def seconds_of(text: str | None) -> float:
    """The start of the day, month or year, for putting events in order. 0 if the text is no clear date."""
    dates = possible_dates(text or "")
    if len(dates) != 1:
        return 0
    year, month, day = [*map(int, dates.pop().split("-")), 1, 1][:3]
    return datetime(year, month, day, tzinfo=UTC).timestamp()


def _orders(words: list[str]) -> list[list[str]]:
    """Each way that the words could be a year, a month and a day."""
    numbers = [word for word in words if word.isdecimal()]
    if names := [word for word in words if not word.isdecimal()]:
        month = next((n for n, name in enumerate(_MONTHS, 1) if len(names[0]) > 2 and name.startswith(names[0])), 0)
        if len(names) > 1 or not month:
            return []
        # Excel turns “Aug 2019” into “Aug-19”, and a day of this year into “19-Aug”.
        if numbers and len(words[-1]) == 2 and all(len(number) <= 2 for number in numbers):
            numbers[-1] = str(datetime.strptime(words[-1], "%y").replace(tzinfo=UTC).year)
        numbers.sort(key=len, reverse=True)
        return [[numbers[0], str(month), *numbers[1:]]] if numbers else []
    if len(numbers) == 1 and len(numbers[0]) == 8:
        return [[numbers[0][:4], numbers[0][4:6], numbers[0][6:]]]
    if not numbers or len(numbers[0]) == 4:
        return [numbers]
    return [[numbers[-1], *numbers[:-1]], numbers[::-1]]


def _real(parts: list[str]) -> str | None:
    try:
        return grammar.clean_date("-".join(parts))
    except grammar.GrammarError:
        return None
