from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contexts.search.dates import Period, periods_in

TODAY = date(2026, 2, 11)  # a Wednesday


@pytest.mark.parametrize(
    ("query", "first", "days"),
    [
        ("on 16 June, 2023", "2023-06-16", 1),
        ("June 16th, 2023", "2023-06-16", 1),
        ("the 3rd of Sept. 2023", "2023-09-03", 1),
        ("2023-06-16", "2023-06-16", 1),
        ("2023/6", "2023-06-01", 30),
        ("in May 2023", "2023-05-01", 31),
        ("March last year", "2025-03-01", 31),
        ("last March", "2025-03-01", 31),
        ("last January", "2026-01-01", 31),
        ("last February", "2025-02-01", 28),
        ("next February", "2027-02-01", 28),
        ("in 2024", "2024-01-01", 366),
        ("yesterday", "2026-02-10", 1),
        ("last week", "2026-02-02", 7),
        ("last weekend", "2026-02-07", 2),
        ("last Wednesday", "2026-02-04", 1),
        ("two months ago", "2025-12-01", 31),
        ("the past 3 days", "2026-02-08", 4),
        ("去年五月去了哪里", "2025-05-01", 31),
        ("2023年6月16日", "2023-06-16", 1),
        ("前年十二月二十五号", "2024-12-25", 1),
        ("上个月", "2026-01-01", 31),
        ("上周三", "2026-02-04", 1),
        ("三天前", "2026-02-08", 1),
        ("两个月前", "2025-12-01", 31),
        ("前天", "2026-02-09", 1),
        ("去年", "2025-01-01", 365),
        ("2023年", "2023-01-01", 365),
        ("自从2026年1月", "2026-01-01", 42),
        ("从今年开始", "2026-01-01", 42),
        ("从昨天起", "2026-02-10", 2),
    ],
)
def test_a_query_names_a_period(query, first, days):
    start = date.fromisoformat(first)

    assert periods_in(query, today=TODAY) == [Period(start, start + timedelta(days=days))]


@pytest.mark.parametrize("query", ["camping in July", "七月的露营"])
def test_a_month_without_a_year_is_that_month_of_every_year(query):
    starts = [period.start for period in periods_in(query, today=TODAY)]

    assert {date(2019, 7, 1), date(2025, 7, 1)} <= set(starts)
    assert {start.month for start in starts} == {7}


@pytest.mark.parametrize(
    "query",
    [
        "this may help",
        "What does April like?",
        "a long march",
        "31 June 2023",
        "order 120234",
        "last name",
        "以前天天跑步",
        "过去年轻的时候",
        "马上周末了",
    ],
)
def test_other_words_are_not_dates(query):
    assert periods_in(query, today=TODAY) == []


@given(st.lists(st.sampled_from([*"0123456789 -/年月日十二前上周天", "2023", "last ", "may ", "years ago", "999"])))
def test_any_text_gives_only_real_periods(pieces):
    assert all(period.start < period.end for period in periods_in("".join(pieces), today=TODAY))
