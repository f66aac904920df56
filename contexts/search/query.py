"""What a query asks for, read once before the scan."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from enum import Enum, auto

from contexts.search.analysis import query_terms, stem, topic_terms
from contexts.search.attributes import minute_of
from contexts.search.dates import periods_in, without_dates, years_in
from contexts.search.vocabulary import HAPPENING_WORDS

# Bounds the work of a 16 KiB query. The model reads no further either.
MOST_TERMS = 400
MOST_PERIODS = 100
LONGEST_QUESTION = 500

_HAPPENING_TERMS = frozenset(map(stem, HAPPENING_WORDS))
_ASKS_WHEN = re.compile(
    r"^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|week|day|date)\b|什么时候|何时|哪一?[天年]|几月|多久",
    re.IGNORECASE,
)
_FORMERLY = re.compile(
    r"\b(?:used to|did \w+ use to|previous(?:ly)?|former(?:ly)?|originally|back then|in the past)\b"
    r"|\b(?:my|our|his|her|the) old\b"
    r"|['’]s old\b|^(?=.*\b(?:did|was|were|had)\b).*\b(?:before|earlier|prior|until|at first|last (?:one|job))\b"
    r"|以前|之前|从前|先前|原来|原先|原本|过去|曾经|当时|当初|那时|最早|最初|起初|一开始|早先|上一[个家份部辆台任套所]"
    r"|前一[个家份任]|(?<![目当眼])前[任妻夫男女]|\bex\b|旧|[换搬辞离退转改]\w{0,4}前",
    re.IGNORECASE,
)
_PAST_TENSE = re.compile(r"\b(?:did|was|were|had)\b|过[的吗什哪几谁]|[去前]年|刚\w{1,4}时|的时候", re.IGNORECASE)
_PRESENT_TENSE = re.compile(
    r"\b(?:do|does|am|is|are|have|has|should|can|will|now|current(?:ly)?|who|what|where|which|how)\b"
    r"|现在|目前|如今|[哪什谁几吗怎]|多少",
    re.IGNORECASE,
)


class Tense(Enum):
    PRESENT = auto()
    # Mere keywords.
    UNCLEAR = auto()
    # "When was I in Rome?" may be about a fact that still holds.
    PAST = auto()
    # "Where did I live before?" is about one that has ended.
    FORMERLY = auto()


@dataclass(frozen=True)
class Query:
    # How often each term is repeated.
    terms: dict[str, int]
    # The first minute of each period that it names, and the first minute after it.
    periods: list[tuple[int, int]]
    # It names a period and no topic, as "what did I do on 16 June?" does.
    is_only_a_date: bool
    # The years that it names on their own, as they are written.
    years: list[str]
    asks_when: bool
    tense: Tense


def counted_terms(text: str) -> dict[str, int]:
    return dict(Counter(query_terms(text)).most_common(MOST_TERMS))


def read_query(text: str, *, now: datetime, zone: tzinfo) -> Query:
    def midnight(day: date) -> int:
        return minute_of(datetime.combine(day, time.min, zone))

    today = now.astimezone(zone).date()
    periods = periods_in(text, today=today)[:MOST_PERIODS]
    tense = tense_of(text)
    if periods and tense is not Tense.FORMERLY and all(period.end <= today for period in periods):
        tense = Tense.PAST
    return Query(
        terms=counted_terms(text),
        periods=[(midnight(period.start), midnight(period.end)) for period in periods],
        is_only_a_date=bool(periods) and _HAPPENING_TERMS.issuperset(topic_terms(without_dates(text))),
        asks_when=bool(_ASKS_WHEN.search(text)),
        years=years_in(text) if periods else [],
        tense=tense,
    )


def tense_of(text: str) -> Tense:
    for tense, pattern in (Tense.FORMERLY, _FORMERLY), (Tense.PAST, _PAST_TENSE), (Tense.PRESENT, _PRESENT_TENSE):
        if pattern.search(text[:LONGEST_QUESTION]):
            return tense
    return Tense.UNCLEAR
