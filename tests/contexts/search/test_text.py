import pytest
from hypothesis import given
from hypothesis import strategies as st

from contexts.search.analysis import LONGEST_WORD, located_terms, query_terms, subject_of, terms
from contexts.search.passages import PASSAGE_BYTES, split
from contexts.search.snippets import LENGTH, snippet

PIECES = ["word ", "Sentence. ", "\n", "\n\n", "\r\n", "杭州。", "很长" * 200, "x" * 700, "😀", "é"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Running", "ran"),
        ("Ada’s", "ada"),
        ("ＰＹＴＨＯＮ", "python"),
        ("naïve", "nai\u0308ve"),
        ("snake_case", "snake case"),
        ("#tag", "tag"),
    ],
)
def test_spellings_of_one_word_match(one, other):
    assert terms(one) == terms(other)


def test_mixed_text_gives_words_characters_and_pairs():
    assert terms("用C++写代码") == ["用", "c++", "写", "写代", "代", "代码", "码"]


def test_function_words_are_left_out_of_a_query_unless_they_are_initials():
    assert query_terms("What is it that I do in IT?") == ["it"]


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Ada: I moved", "ada"),
        ("Bart在跳舞", "bart"),
        ("小王：你好", "小王"),
        ("The dog", ""),
        ("今天下雨了", ""),
        ("", ""),
    ],
)
def test_the_subject_is_a_name_that_opens_the_text(text, subject):
    assert subject_of(text) == subject


def test_a_huge_word_is_one_short_term():
    assert [len(term) for term in terms("z" * 20_000)] == [LONGEST_WORD]


@given(st.text())
def test_every_term_is_located_in_its_text(text):
    assert all(0 <= offset < len(text) for _, offset in located_terms(text))


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_splitting_loses_nothing_but_space_and_every_passage_fits(text):
    passages = split(text)

    assert "".join("".join(passages).split()) == "".join(text.split())
    assert all(len(passage.encode()) <= PASSAGE_BYTES for passage in passages)


def test_splitting_prefers_the_end_of_a_paragraph():
    first, second = "One thought. " * 50, "Another thought. " * 50

    assert split(f"{first}\n\n{second}") == [first.strip(), second.strip()]


@pytest.mark.parametrize(
    ("filler", "sentence", "query"),
    [
        ("Nothing much to say. ", "I paddled a red kayak home.", "kayaks red"),
        ("没有别的事。", "我住在杭州西湖附近。", "西湖"),
    ],
)
def test_a_snippet_shows_the_part_that_matched(filler, sentence, query):
    shown = snippet(filler * 80 + sentence + filler * 80, query_terms(query))

    assert sentence in shown
    assert shown.startswith("…" + filler[:2])
    assert len(shown) <= LENGTH + 2


def test_a_short_text_is_its_own_snippet():
    assert snippet("我不吃辣  ", ["tea"]) == "我不吃辣  "
