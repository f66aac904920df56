from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.utils import timezone

from contexts.core.access import Access, Tier
from contexts.search.index import Entry
from contexts.search.query import read_query
from tests.cast import access_for

PROFILE = ["Lives in Lisbon", "Allergic to peanuts", "Drives a blue Volvo", "Plays the cello", "我住在杭州西湖附近"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("杭州", "我住在杭州西湖附近"),
        ("猫的名字", "养了一只猫"),
        ("C++", "Writes C++ at work"),
        ("c#", "Learnt C# at school"),
        ("Go", "Wants to try Go"),
        ("a & !b", "Has a plan B"),
        ("python", "我用Python写代码"),
        ("What did I buy?", "Bought two kayaks"),
        ("kayaking", "Bought two kayaks"),
        ("cafe", "Met at the CAFÉ"),
        ("The Who", "Saw The Who"),
    ],
)
def test_keywords_find_the_right_passage_with_no_model(plain_shelf, query, expected):
    plain_shelf.notes("Writes C++ at work", "Learnt C# at school", "Knows C", "Wants to try Go", "Has a plan B")
    plain_shelf.notes("我住在杭州西湖附近", "养了一只猫", "我用Python写代码", "Bought two kayaks", "Met at the CAFÉ")
    plain_shelf.note("Saw The Who")

    assert plain_shelf.find(query)[0] == expected


@pytest.mark.parametrize("query", ["!!!", "'); DROP TABLE search_passage; --", "%s %(x)s {0} \\", "31 June 2023", "😀"])
def test_a_query_of_symbols_is_only_a_query(shelf, query):
    shelf.note("Lives in Lisbon")

    assert shelf.find(query) in ([], ["Lives in Lisbon"])


def test_one_huge_word_does_not_hide_the_others(plain_shelf):
    plain_shelf.put("notes/blob", Entry("notes/blob", "page", f"before {'x9' * 10_000} afterwards"))

    assert [hit.id for hit in plain_shelf.hits("afterwards")] == ["notes/blob"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [("what car does she have", PROFILE[2]), ("food allergies", PROFILE[1]), ("West Lake, Hangzhou", PROFILE[4])],
)
def test_a_paraphrase_or_a_translation_is_found(shelf, query, expected):
    shelf.notes(*PROFILE)

    first = shelf.hits(query)[0]

    assert first.text == expected
    assert 0.5 < first.similarity < 1


@pytest.mark.parametrize(
    "query", ["quantum chromodynamics", "How do I configure a Kubernetes ingress?", "量子色动力学"]
)
def test_a_query_about_nothing_stored_finds_next_to_nothing(shelf, query):
    shelf.notes(*PROFILE)

    assert len(shelf.find(query)) <= 2


def test_a_passage_that_waits_for_its_vector_can_still_come_first(shelf):
    shelf.notes(*PROFILE)
    shelf.note("Sold the trombone", embedded=False)

    assert shelf.find("trombone")[0] == "Sold the trombone"


def test_ties_go_to_the_older_passage(plain_shelf):
    ids = plain_shelf.notes(*["Likes tea"] * 30)

    assert [hit.id for hit in plain_shelf.hits("tea")] == ids[:10]


@pytest.mark.parametrize("query", ["16 June 2023", "2023年6月16日", "What did I do on 16 June 2023?"])
def test_a_query_that_is_only_a_date_puts_that_day_before_its_numbers(shelf, query):
    shelf.put("notes/garden", *[Entry(f"notes/garden#f{n}", "fact", f"Bed {n} grows crop {n}") for n in range(60)])
    shelf.note("Swam in the fjord", occurred_at=datetime(2023, 6, 16, 12, tzinfo=UTC))

    assert shelf.find(query)[0] == "Swam in the fjord"


@pytest.mark.parametrize(
    ("query", "is_only_a_date"),
    [
        ("What happened yesterday?", True),
        ("Did I say anything last week?", True),
        ("昨天发生了什么事", True),
        ("我上周做了什么", True),
        ("What happened to Rex yesterday?", False),
        ("昨天做饭", False),
        ("What happened?", False),
    ],
)
def test_asking_what_happened_names_no_topic(query, is_only_a_date):
    assert read_query(query, now=datetime(2026, 3, 5, tzinfo=UTC), zone=UTC).is_only_a_date == is_only_a_date


def test_a_passage_is_about_a_name_wherever_it_stands_unless_it_opens_with_another(plain_shelf):
    plain_shelf.notes("Rex was ill in the spring", "In the spring Rex was ill", "Ada: Rex was ill in spring", "Milk")

    opening, within, by_another = [hit.score for hit in plain_shelf.hits("Was Rex ill?")]

    assert opening == within > by_another + 0.1


def test_one_page_cannot_crowd_out_the_rest(plain_shelf):
    facts = [Entry(f"notes/tea#fact_{number}", "fact", f"Tea tin {number}") for number in range(200)]
    plain_shelf.put("notes/tea", *facts, Entry("notes/tea", "page", "All about tea.\n\n" * 500))
    plain_shelf.notes(*[f"Unrelated thing {number}" for number in range(20)])
    note = plain_shelf.note("Tea keeps me awake")

    ids = [hit.id for hit in plain_shelf.hits("tea", limit=20)]

    assert note in ids
    assert len(set(ids)) == 20


def test_a_heading_gives_context_to_its_passage(plain_shelf):
    plain_shelf.put("notes/me", Entry("notes/me", "page", "Penicillin and latex", heading="Allergies"))

    assert plain_shelf.find("allergy") == ["Penicillin and latex"]


def test_the_answer_to_a_matching_question_is_found(plain_shelf):
    plain_shelf.note("Which instrument do you play?", conversation="a")
    plain_shelf.note("The weather is fine", conversation="b")
    plain_shelf.note("The cello, badly", conversation="a")

    assert set(plain_shelf.find("instrument")) == {"Which instrument do you play?", "The cello, badly"}


def test_a_named_person_comes_before_a_mention_of_them(plain_shelf):
    plain_shelf.notes("Bob: Ada, I adore sailing", "Ada: Bob, I adore sailing", "Something else")

    assert plain_shelf.find("Does Ada like sailing?")[0] == "Ada: Bob, I adore sailing"


@pytest.mark.parametrize("query", ["dinner last March", "去年三月的 dinner", "what happened on 9 March 2025"])
def test_a_date_in_the_query_brings_up_that_time(plain_shelf, query):
    for place, month in [("Rome", 1), ("Oslo", 3), ("Lima", 6)]:
        plain_shelf.note(f"Dinner in {place}", occurred_at=datetime(2025, month, 9, 12, tzinfo=UTC))

    with time_machine.travel(datetime(2026, 2, 1, tzinfo=UTC)):
        assert plain_shelf.find(query)[0] == "Dinner in Oslo"


def test_days_are_those_of_the_owners_time_zone(plain_shelf, owner):
    owner.time_zone = "Asia/Shanghai"
    plain_shelf.note("Late in London", occurred_at=datetime(2025, 3, 9, 20, tzinfo=UTC))

    assert plain_shelf.find("2025-03-10") == ["Late in London"]
    assert plain_shelf.find("2025-03-09") == []


def test_an_expired_entry_is_marked_and_no_guest_gets_it(plain_shelf, owner):
    plain_shelf.note("Visa is valid", tier=Tier.PUBLIC, expires_at=timezone.now() - timedelta(days=1))
    plain_shelf.note("Visa is renewed", tier=Tier.PUBLIC, expires_at=timezone.now() + timedelta(days=1))

    assert [hit.expired for hit in plain_shelf.hits("visa")] == [True, False]
    assert plain_shelf.find("visa", access=Access.of_visitor(owner)) == ["Visa is renewed"]


def test_a_retired_entry_comes_only_when_asked_for(plain_shelf):
    plain_shelf.note("Learn the oboe", retired=True)

    assert plain_shelf.find("oboe") == []
    assert [hit.retired for hit in plain_shelf.hits("oboe", include_retired=True)] == [True]


def test_only_what_a_grant_sees_is_found(plain_shelf, owner):
    plain_shelf.note("Salary history", source="career", tier=Tier.RECRUITER)
    plain_shelf.note("Salary comment", source="career", tier=Tier.RECRUITER, private=True)
    plain_shelf.note("Salary worries", source="health", tier=Tier.PUBLIC)

    assert plain_shelf.find("salary", access=access_for(owner, "career:read:recruiter")) == ["Salary history"]
    assert plain_shelf.find("salary", access=access_for(owner, "career:none")) == []
    assert plain_shelf.find("salary", kinds=["fact"]) == plain_shelf.find("salary", kinds=[]) == []
    assert len(plain_shelf.find("salary")) == 3


@pytest.mark.parametrize(
    ("earlier", "later"), [("I want to work out", "thinking of going to the gym"), ("我想锻炼身体", "在考虑去健身房")]
)
def test_related_finds_the_same_subject_in_other_words(shelf, earlier, later):
    shelf.notes("Renew the passport before June", "明天交房租")
    shelf.note(earlier, retired=True)

    assert shelf.related(later, include_retired=True) == [earlier]
    assert shelf.related("The sunset over the harbour was beautiful", include_retired=True) == []


def test_related_works_on_keywords_and_honours_exclusions(plain_shelf):
    gym, _, _ = plain_shelf.notes("Join the gym", "Buy milk", "我想去健身房")

    assert plain_shelf.related("thinking of going to the gym") == ["Join the gym"]
    assert plain_shelf.related("最近在考虑健身") == ["我想去健身房"]
    assert plain_shelf.related("thinking of going to the gym", exclude=[gym]) == []
    assert plain_shelf.related("I want to think about the tax return") == []
