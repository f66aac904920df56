"""What a query asks for, read once before the scan."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo

from contexts.search.analysis import query_terms, stem, topic_terms
from contexts.search.attributes import minute_of
from contexts.search.dates import periods_in, without_dates
from contexts.search.vocabulary import HAPPENING_WORDS

# Bounds the work of a 16 KiB query. The model reads no further either.
MOST_TERMS = 400
MOST_PERIODS = 100

_HAPPENING_TERMS = frozenset(map(stem, HAPPENING_WORDS))
_ASKS_WHEN = re.compile(
    r"^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|week|day|date)\b|什么时候|何时|哪一?[天年]|几月|多久",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Query:
    # How often each term is repeated.
    terms: dict[str, int]
    # The first minute of each period that it names, and the first minute after it.
    periods: list[tuple[int, int]]
    # It names a period and no topic, as "what did I do on 16 June?" does.
    is_only_a_date: bool
    asks_when: bool


def counted_terms(text: str) -> dict[str, int]:
    return dict(Counter(query_terms(text)).most_common(MOST_TERMS))


def read_query(text: str, *, now: datetime, zone: tzinfo) -> Query:
    def midnight(day: date) -> int:
        return minute_of(datetime.combine(day, time.min, zone))

    periods = periods_in(text, today=now.astimezone(zone).date())[:MOST_PERIODS]
    return Query(
        terms=counted_terms(text),
        periods=[(midnight(period.start), midnight(period.end)) for period in periods],
        is_only_a_date=bool(periods) and _HAPPENING_TERMS.issuperset(topic_terms(without_dates(text))),
        asks_when=bool(_ASKS_WHEN.search(text)),
    )
