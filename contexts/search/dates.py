"""Reads the days that a query names: "16 June 2023", "last March", "two weeks ago", "去年五月"."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

# A month with no year means that month of any of these past years.
YEARS_BACK = 20
# A number that lies further ahead than this, such as 2080, is not taken for a year.
YEARS_AHEAD = 20


@dataclass(frozen=True)
class Period:
    """From `start` up to, and not including, `end`."""

    start: date
    end: date


_Reader = tuple[re.Pattern[str], Callable[[dict[str, str], date], list[Period]]]

_LONG_AGO = date(1900, 1, 1)
# These match a query in which a bar stands for each date.
_BETWEEN = re.compile(r"\bbetween +\| +and +\||\| *(?:年 *)?(?:to|until|till|through|[-–~到至]) *\|")
_SINCE = re.compile(r"(?:\bsince|自从) +\||\| +onwards?\b|\| *年?(?:以来|以后|至今|起|到现在)|从 +\| *年?开始")
_AFTER = re.compile(r"\bafter +\||\| *年?之后")
_BEFORE = re.compile(r"\b(?:before|until|till) +\||\| *年?[以之]前")
# "The week before 9 June" is near that day, not all the time before it.
_NEXT_TO = re.compile(r"(?:day|night|week|weekend|month|just|shortly)s? (?:before|after) +\|")
_CHINESE_RANGE_WORDS = re.compile(r"(?:自从|[自从])? ?\| ?年?(?:以来|[以之][后前]|至今|起|开始|到现在|[到至]|之间)?")

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_DIGITS = dict(zip("一二两三四五六七八九日天", [1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 7, 7], strict=True))
_UNITS = {"天": "day", "周": "week", "星期": "week", "月": "month", "年": "year"}
_STEPS = {"last": -1, "this": 0, "next": 1, "前": -2, "上上": -2, "去": -1, "昨": -1, "上": -1, "明": 1, "下": 1}
_STEPS |= {"今": 0, "这": 0, "本": 0, "yesterday": -1, "last night": -1, "today": 0, "tomorrow": 1}

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d)(?!\d)"
_STEP = r"(?P<step>last|this|next)"
_OF_YEAR = rf"(?:,? ?(?:of )?(?:{_YEAR}|{_STEP} year))"
_COUNT = r"\d{1,3}|[一二两三四五六七八九十]{1,3}"
_UNIT = r"(?P<unit>day|week|month|year)s?"


def periods_in(query: str, *, today: date) -> list[Period]:
    text = query.lower()
    found: list[Period] = []
    for pattern, read in _READERS:
        for match in pattern.finditer(text):
            try:
                found += read(match.groupdict(), today)
            except (ValueError, OverflowError):  # Such as 31 June: it is searched as mere words.
                continue
        # What a precise reader took must not be read again by a vaguer one.
        text = pattern.sub(" | ", text)
    return _widened(list(dict.fromkeys(found)), text, today)


def without_dates(query: str) -> str:
    return _CHINESE_RANGE_WORDS.sub(" | ", _marked(query, _READERS))


def years_in(query: str) -> list[str]:
    """The years that stand alone, and are not part of a longer date."""
    return re.findall(_YEAR, _marked(query, _READERS[:-1]))


def _marked(query: str, readers: list[_Reader]) -> str:
    """The query with a bar in place of each date."""
    text = query.lower()
    for pattern, _read in readers:
        text = pattern.sub(" | ", text)
    return text


def _widened(periods: list[Period], marked: str, today: date) -> list[Period]:
    """Applies "since", "before", "between" and the like. A month with no year is then the latest such month."""
    if len(periods) == 2 and _BETWEEN.search(marked):
        return [Period(min(period.start for period in periods), max(period.end for period in periods))]
    begun = [period for period in periods if period.start <= today]
    if not begun or marked.count("|") != 1:
        return periods
    period, tomorrow = begun[-1], today + timedelta(days=1)
    if _SINCE.search(marked):
        return [Period(period.start, tomorrow)]
    if _NEXT_TO.search(marked):
        return periods
    if _AFTER.search(marked) and period.end < tomorrow:
        return [Period(period.end, tomorrow)]
    if _BEFORE.search(marked) and period.start > _LONG_AGO:
        return [Period(_LONG_AGO, period.start)]
    return periods


def _calendar(parts: dict[str, str], today: date) -> list[Period]:
    month = _MONTHS.index(parts["month"][:3]) + 1 if parts["month"][:3] in _MONTHS else _number(parts["month"])
    if parts.get("year"):
        years = [int(parts["year"])]
    elif parts.get("step"):
        years = [today.year + _STEPS[parts["step"]]]
    else:
        years = list(range(today.year - YEARS_BACK, today.year + 2))
    if parts.get("day"):
        # Counted from the first of the month, so that 29 February survives the years that lack it.
        day = date(2000, month, _number(parts["day"])).day
        return [_around(date(year, month, 1), "day", day - 1) for year in years]
    return [_around(date(year, month, 1), "month", 0) for year in years]


def _nearest_month(parts: dict[str, str], today: date) -> list[Period]:
    ahead = _MONTHS.index(parts["month"][:3]) + 1 - today.month
    months = {"last": ahead % 12 - 12, "this": ahead, "next": ahead % 12 or 12}[parts["step"]]
    return [_around(today, "month", months)]


def _last_weekday(parts: dict[str, str], today: date) -> list[Period]:
    is_weekend = parts["weekday"] == "weekend"
    weekday = 6 if is_weekend else _WEEKDAYS.index(parts["weekday"])
    day = _around(today, "day", (weekday - today.weekday()) % 7 - 7)
    return [Period(day.start - timedelta(days=is_weekend), day.end)]


def _weekday_of_week(parts: dict[str, str], today: date) -> list[Period]:
    monday = _around(today, "week", _STEPS[parts["step"]]).start
    return [_around(monday, "day", _number(parts["weekday"]) - 1)]


def _relative(parts: dict[str, str], today: date) -> list[Period]:
    steps = -_number(parts["count"]) if parts.get("count") else _STEPS[parts["step"]]
    return [_around(today, parts.get("unit") or "day", steps)]


def _recent(parts: dict[str, str], today: date) -> list[Period]:
    return [Period(_relative(parts, today)[0].start, today + timedelta(days=1))]


def _year(parts: dict[str, str], today: date) -> list[Period]:
    year = int(parts["year"])
    return [_around(date(year, 1, 1), "year", 0)] if year <= today.year + YEARS_AHEAD else []


def _around(day: date, unit: str, steps: int) -> Period:
    """The whole day, week, month or year that lies `steps` from the one that holds `day`."""
    unit = _UNITS.get(unit, unit)

    def start(step: int) -> date:
        if unit == "day":
            return day + timedelta(days=step)
        if unit == "week":
            return day + timedelta(weeks=step, days=-day.weekday())
        if unit == "month":
            year, month = divmod(day.year * 12 + day.month - 1 + step, 12)
            return date(year, month + 1, 1)
        return date(day.year + step, 1, 1)

    return Period(start(steps), start(steps + 1))


def _number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    if text.isascii():
        return 1 if text == "a" else _NUMBERS.index(text) + 1
    tens, ten, ones = text.rpartition("十")
    return (10 * _DIGITS.get(tens, 1) if ten else 0) + _DIGITS.get(ones, 0)


_ENGLISH_COUNT = rf"(?P<count>\d{{1,3}}|a|{'|'.join(_NUMBERS)})"
_CHINESE_UNIT = r"个?(?P<unit>天|周|星期|月|年)"
_READERS: list[_Reader] = [
    (re.compile(pattern), read)
    for pattern, read in [
        (rf"{_YEAR}[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?))?(?!\d)", _calendar),
        (rf"\b{_DAY} (?:of )?{_MONTH}{_OF_YEAR}?", _calendar),
        (rf"\b{_MONTH} (?:the )?{_DAY}{_OF_YEAR}?", _calendar),
        (rf"\b{_MONTH}{_OF_YEAR}", _calendar),
        (rf"\b(?!this may\b){_STEP} {_MONTH}", _nearest_month),
        # On their own, May, June and March are as often a verb or a name.
        (rf"(?<=\bsince ){_MONTH}", _calendar),
        (rf"\b(?:in|during|around|early|mid|late|(?:start|beginning|end|week) of)[ -]{_MONTH}", _calendar),
        (rf"\b(?:last|past) {_ENGLISH_COUNT} {_UNIT}\b", _recent),
        (rf"\b{_ENGLISH_COUNT} {_UNIT} ago\b", _relative),
        (rf"\b(?:last|on) (?P<weekday>weekend|{'|'.join(_WEEKDAYS)})\b", _last_weekday),
        (rf"\b{_STEP} {_UNIT}\b", _relative),
        (r"\b(?P<step>yesterday|last night|today|tomorrow)\b", _relative),
        (
            rf"(?:(?:{_YEAR}|(?P<step>[前去今明])) ?年的? ?)?(?P<month>{_COUNT}) ?月份?"
            rf"(?: ?(?P<day>{_COUNT}) ?[日号])?",
            _calendar,
        ),
        (rf"(?:最近|过去)(?P<count>{_COUNT}){_CHINESE_UNIT}", _recent),
        (rf"(?<!\d)(?P<count>{_COUNT}) ?{_CHINESE_UNIT}[以之]?前", _relative),
        (r"(?P<step>上上|[上这本下])个?(?:周|星期)(?P<weekday>[一二三四五六日天])", _weekday_of_week),
        # Chinese has no spaces, so the step must not be the end of another word: 马上, 过去, 以前.
        (r"(?<![马晚早一])(?P<step>上上|[上这本下])个?(?P<unit>周|星期|月)", _relative),
        (r"(?P<step>[前去今明])(?<![以之从]前)(?<!过去)(?P<unit>年)", _relative),
        (r"(?P<step>[前昨今明])(?<![以之从目]前)[天晚]", _relative),
        (_YEAR, _year),
    ]
]
