import pytest
from hypothesis import given
from hypothesis import strategies as st

from contexts.kinds.choices.deduplication import normalised, same_label, same_words
from tests.contexts.kinds.choices.asking import NEAR_MISSES, PARAPHRASES


def test_words_alone_tell_every_near_miss_apart():
    """So none can pass, whatever the model and however low the owner sets the threshold."""
    pairs = [(pair["first"], pair["second"]) for pair in NEAR_MISSES]
    assert len(pairs) >= 60
    assert [(a, b) for a, b in pairs if same_words(a, b) or same_words(b, a) or normalised(a) == normalised(b)] == []


def test_filler_and_inflection_are_left_out():
    pairs = [(pair["first"], pair["second"]) for pair in PARAPHRASES if pair["kind"] == "filler"]
    pairs.append(("Should I add type annotations?", "Should I add type annotation, please?"))
    assert [(a, b) for a, b in pairs if not (same_words(a, b) and same_words(b, a))] == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Tabs or spaces?", "  TABS  or\nspaces ?! "),
        ("Tabs or spaces?", "tabs or spaces."),
        ("用Ｐｙｔｈｏｎ３，还是Go？", "用 python3, 还是 go"),
        ("Don't ask?", "Don’t ask"),
        ("Caf\u00e9?", "Cafe\u0301?"),
    ],
)
def test_case_spacing_width_and_the_closing_mark_do_not_count(first, second):
    assert normalised(first) == normalised(second)


def test_labels_keep_their_symbols():
    assert same_label("PostgreSQL", " postgresql.")
    assert not same_label("C++", "C#")
    assert not same_label("?", "!")


@given(st.text(), st.integers(0, 999), st.sampled_from(["not", "never", "不", "没", "Atlas", "7"]))
def test_a_number_a_name_or_a_negation_always_counts(text, number, extra):
    question = f"Should I keep {number} of {text}"
    assert same_words(question, question)
    assert not same_words(question, f"Should I keep {number + 1} of {text}")
    assert not same_words(question, f"Should I {extra} keep {number} of {text}")
