"""Finds the date that an item of a list is stamped with, at its start or at its end."""

import re
from dataclasses import dataclass, replace

from django.utils import timezone

from contexts.features.imports.dates import is_ongoing, possible_dates
from contexts.features.imports.outlines.labels import LONGEST_ITEM, ends_with_colon, is_sentence
from contexts.features.imports.outlines.verbs import PAST_TENSE, SUBJECT, WAS, is_event

_UNKNOWN = re.compile(r"unknown(?: date)?|date unknown|no date|undated|n/a|未知(?:日期)?|日期未知", re.IGNORECASE)
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = (
    rf"(?:(?:\d\d?(?:st|nd|rd|th)? )?{_MONTH} (?:\d\d?(?:st|nd|rd|th)?,? )?\d{{4}}|(?:\d\d?[./-]){{1,2}}\d{{4}}"
    r"|\d{4} ?年(?: ?\d\d? ?月(?: ?\d\d? ?[日号])?)?|\d{4}(?:[./-]\d\d?(?!\d)){0,2}(?:[T ]\d\d:\d\d[\d:.+Z]*+)?)"
)
_PERIOD = re.compile(
    rf"(?P<start>{_DATE})(?:\s?(?:[-–—~～]|to|until|至(?!今)|到|(?=至今))\s?(?P<end>{_DATE}|[^\W\d]+))?"
)
_CUE = re.compile(
    r"^(?:(?:last )?(?:saved|added|noted|recorded|updated|mentioned|remembered|since|as of|from|date)(?: on| in)?:? "
    r"|(?:保存|记录|添加|更新)于|日期[:：]|[自从])|(?:保存|记录|添加|更新|起|以来)$",
    re.IGNORECASE,
)
_YEAR_OR_MONTH = r"\d{4}(?:[./]\d\d?|年(?:\d\d?月)?)?"
# As a line of a résumé opens: “2016.07 - 2020.03 Fjord”.
_TERM = rf"{_YEAR_OR_MONTH}\s?(?:[-–—~～至到]\s?{_YEAR_OR_MONTH}|[-–—~～]?\s?(?i:present|now|至今))"
_LEADING = re.compile(
    r"[\[(（【](?P<stamp>[^\[\]()（）【】]{2,60})[\])）】](?![(\]])\s*+(?:[-–—:：.]++(?!\d))?\s*+"
    rf"|(?P<term>{_TERM})\s++(?=[^\Wa-z])"
    rf"|(?P<bare>{_PERIOD.pattern})(?:\s*+[:：]\s*+|\s++[-–—|]\s++|\s*+[—，]++\s*+|(?<=\d{{4}}-\d\d-\d\d)\s++)"
)
_TO_THIS_DAY = rf"{_DATE}\s?(?:(?:[-–—~]|to)\s?(?i:present|now)|至今)"
_TRAILING = re.compile(
    r"(?:(?:(?<=[.。])\s?(?:Date|日期)[:：]\s?)?[\[(（【](?P<stamp>[^\[\]()（）【】]{2,60})[\])）】]"
    rf"|(?:\s[-–—]\s|[,，]\s?(?=saved|added|noted|recorded|记录于|保存于|\d{{4}}-\d\d-\d\d|{_TO_THIS_DAY}))"
    rf"(?P<bare>{_TO_THIS_DAY}|[^—–]{{4,40}}?))[.。]?$"
)
_UNTIL_DATE = rf"\s?(?:[-–—~～]|to|until|至|到)\s?{_DATE}"
# A date or period that says when, and is part of the sentence: “since 2019”, “Moved in June 2020”, “2020年6月搬家”.
_IN_SENTENCE = re.compile(
    rf"(?:\b[Ss]ince |[自从]|^(?:On|In|As of) "
    rf"|^(?i:{SUBJECT}(?:{PAST_TENSE}))\b.{{0,200}}? (?:in |on |from (?={_DATE}{_UNTIL_DATE}))"
    r"|^(?=\d{4}(?: ?年|[-./]\d\d?[-./]|[-–—~～至到]\d{4} ?年)))"
    rf"(?P<date>{_DATE}(?:{_UNTIL_DATE})?)(?!:?\d|s\b|代|[年月日]?[以之]前)"
)
_RANGE = rf"(?P<start>{_DATE})\s?(?:[-–—~～至到]|to|until|till|and)\s?(?P<end>{_DATE})"
_SEVERAL_CLAUSES_OR_NEGATED = re.compile(
    r"[,;，；。]|\. [A-Z]|\b(?:and|but|now|who|which|that|after|not|never)\b|n['’]t\b|[不没未才就]", re.IGNORECASE
)
# What is over by its own words: “Taught until 2018”, “Graz (until 2018)”, “2018年以前在北京”. `said` is the rest.
_ENDINGS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<said>{WAS}.*?),? (?:from |between |(?<! of )(?<! for )(?<! the )){_RANGE}",
        rf"(?P<said>{WAS}.*?),? (?:up )?(?:until|till) (?P<end>{_DATE})",
        rf"(?P<said>.+?) ?[(（](?:until|till|直?到|至) ?(?P<end>{_DATE})[)）]",
        rf"(?P<end>{_DATE})[以之]?前，?(?P<said>我?(?:一直|都)?[在住是].+)",
        rf"(?P<said>.+?)(?:，?直|[住干做待读]|工作|上班|生活)到(?P<end>{_DATE})(?:为止)?",
    )
]
# After a whole sentence, as in “Studies the war, 1914–1918”, such a period may be what the sentence is about.
_LABEL_AND_RANGE = re.compile(rf"(?P<said>.+?)[,，] ?{_RANGE}")
_LONGEST_ENDED = 200
# “2015–19”. With a hyphen, “2011-12” is a month.
_SHORT_PERIOD = re.compile(r"(?<![\d./-])((?:19|20)\d\d)([–—~～]|-(?!0[1-9]|1[0-2]))(\d\d)(?![./–-]?\d)")
_MOST_YEARS_OF_SHORT_PERIOD = 60


@dataclass(frozen=True)
class Dated:
    text: str
    since: str | None = None
    ended: str | None = None
    # A date such as 01/02/2024. It is never guessed, so it stays in the text.
    ambiguous: str = ""


def starts_with_date(text: str) -> bool:
    dated = _leading_stamp(_with_whole_years(text.replace("**", "")))
    return bool(dated and dated.text)


def split_date(text: str) -> Dated:
    """The text without its stamp. A date that is part of what the text says stays in it."""
    if len(text) > LONGEST_ITEM:
        return Dated(text)
    dated = _split_date(_with_whole_years(text))
    for short in _SHORT_PERIOD.finditer(text):
        dated = replace(dated, text=dated.text.replace(_with_whole_years(short[0]), short[0]))
    return dated


def _with_whole_years(text: str) -> str:
    def spelled(period: re.Match[str]) -> str:
        start, dash, end = period.groups()
        years = (int(end) - int(start)) % 100
        return f"{start}{dash}{int(start) + years}" if 0 < years <= _MOST_YEARS_OF_SHORT_PERIOD else period[0]

    return _SHORT_PERIOD.sub(spelled, text)


def _split_date(text: str) -> Dated:
    dated = _leading_stamp(text) or _trailing_stamp(text) or _date_in_sentence(text)
    if not dated.ended and (period := _period_that_is_over(dated.text)):
        dated = replace(dated, since=period.since or dated.since, ended=period.ended)
    # “Bought the flat between 2010 and 2012” did not end in 2012. It has been true since then.
    if dated.ended and re.search(_RANGE, dated.text) and is_event(dated.text):
        return Dated(dated.text, since=dated.ended)
    return dated


def _period_that_is_over(text: str) -> Dated | None:
    if len(text) > _LONGEST_ENDED or not re.search(r"\d{4}", text):
        return None
    for pattern in _ENDINGS if is_sentence(text) else [*_ENDINGS, _LABEL_AND_RANGE]:
        found = pattern.fullmatch(text.rstrip(".。"))
        if not found or _SEVERAL_CLAUSES_OR_NEGATED.search(found["said"]):
            continue
        if start := found.groupdict().get("start"):
            return read_stamp(f"{start} to {found['end']}")
        end = read_stamp(found["end"])
        # “Until” this year or this month may still hold.
        if end and end.since and not timezone.now().date().isoformat().startswith(end.since):
            return Dated("", ended=end.since)
    return None


def _leading_stamp(text: str) -> Dated | None:
    found = _LEADING.match(text)
    if not found or not (stamp := read_stamp(found["stamp"] or found["term"] or found["bare"])):
        return None
    return replace(stamp, text=text if stamp.text else text[found.end() :])


def _trailing_stamp(text: str) -> Dated | None:
    found = _TRAILING.search(text, max(1, len(text) - 70))
    if not found or not (stamp := read_stamp(written := found["stamp"] or found["bare"])):
        return None
    rest = text[: found.start()].rstrip()
    if ends_with_colon(rest):
        return None
    if _CUE.search(written) or "[" in found[0] or stamp.ended or re.fullmatch(_TO_THIS_DAY, written):
        return replace(stamp, text=text if stamp.text else rest)
    # The date in “Birthday (2 May 1990)” or “Loves Parasite (2019)” is no stamp.
    if rest.endswith("》") or not (is_event(rest) or (is_sentence(rest) and not written.isdecimal())):
        return None
    # A bare year may still belong to a name, as in “Bought a Golf (2019)”.
    return replace(stamp, text=text if stamp.text or written.isdecimal() else rest)


def _date_in_sentence(text: str) -> Dated:
    found = _IN_SENTENCE.search(text)
    stamp = read_stamp(found["date"]) if found else None
    return Dated(text, stamp.since, stamp.ended) if stamp else Dated(text)


def read_stamp(written: str) -> Dated | None:
    """None unless it is a date or a period. The result's `text` is what must stay in words: a date still to come."""
    if _UNKNOWN.fullmatch(written.strip()):
        return Dated("")
    period = _PERIOD.fullmatch(_with_whole_years(_CUE.sub("", written.strip()).strip()))
    if not period:
        return None
    sides = [possible_dates(side) for side in (period["start"], period["end"]) if side and not is_ongoing(side)]
    if not all(sides):
        return None
    if any(len(dates) > 1 for dates in sides):
        return Dated(written, ambiguous=written)
    dates = [min(dates) for dates in sides]
    if min(dates) < "1900":
        return None
    today = timezone.now().date().isoformat()
    if dates[0] > today or dates != sorted(dates):
        return Dated(written)
    return Dated(written, since=dates[0]) if dates[-1] > today else Dated("", *dates)
