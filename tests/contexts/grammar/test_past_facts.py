from dataclasses import replace

import pytest

from contexts import grammar
from contexts.grammar import ConflictingEdits, Fact, GrammarError

OSLO = Fact(id="a", statement="Lives in Oslo", since="2019-03", always=True, topic="home", only_in_project="x.org/y")
TEA = Fact(id="tea", statement="Likes tea")
PAGE = grammar.add_fact(grammar.add_fact("", TEA), OSLO)
ENDED = grammar.replace_fact(PAGE, "a", replace(OSLO, ended="2024"))


def read(text):
    return grammar.parse(text, slug="page")


def for_visitors(text):
    return grammar.cleaned(text, is_expired=lambda fact: False)


def test_an_ended_fact_moves_to_its_own_section_and_can_come_back():
    page = read(ENDED)
    assert (page.facts, page.past_facts) == ((TEA,), (replace(OSLO, ended="2024"),))
    assert (page.title, page.sections, page.warnings) == ("page", (), ())
    assert "Oslo" not in ENDED.partition("## Past facts")[0]
    assert read(grammar.replace_fact(ENDED, "a", OSLO)).facts == (TEA, OSLO)
    assert read(grammar.remove_fact(ENDED, "a")).past_facts == ()
    assert read(grammar.replace_body(ENDED, "New")).past_facts == page.past_facts
    with pytest.raises(GrammarError, match="already has"):
        grammar.add_fact(ENDED, OSLO)


def test_ending_a_fact_keeps_the_lines_that_were_typed_inside_it():
    ended = grammar.replace_fact(
        "## Facts\n- id: tea\n  statement: x\n  why: taste\n", "tea", replace(TEA, ended="2024")
    )
    assert ended.endswith("  ended: 2024\n  why: taste\n")


@pytest.mark.parametrize("text", [ENDED, ENDED.replace("ended: 2024", "ended: last year")])
def test_no_cleaned_form_shows_that_there_is_a_past(text):
    never = grammar.remove_fact(PAGE, "a")
    assert for_visitors(text) == never
    assert read(text).sections == ()


@pytest.mark.parametrize("line", ["since: forever", "always: sometimes", "ended: 2020", "since:"])
def test_a_line_that_older_pages_could_hold_is_a_warning_and_no_refusal(line):
    text = f"## Facts\n- id: tea\n  statement: Likes tea\n  {line}\n  {line}\n"
    assert (read(text).facts, len(read(text).warnings)) == ((TEA,), 2)
    assert line not in for_visitors(text)


def test_text_that_older_pages_could_hold_stays_text():
    text = "## Past facts\nI was young.\n- statement: a\n  confidence: high\n## Facts\n- topic: b\n  statement: c\n"
    page = read(text)
    assert (page.title, page.facts, page.past_facts) == ("Past facts", (), ())
    assert for_visitors(text) == text


def test_a_past_fact_with_a_taken_id_is_left_out_with_a_warning():
    page = read(ENDED.replace("id: a", "id: tea"))
    assert (page.facts, page.past_facts, len(page.warnings)) == ((TEA,), (), 1)


def test_an_ending_merges_with_a_new_fact_and_clashes_with_a_correction():
    cat = Fact(id="cat", statement="Has a cat")
    merged = grammar.merge(PAGE, grammar.add_fact(PAGE, cat), ENDED)
    assert (read(merged).facts, read(merged).past_facts) == ((TEA, cat), read(ENDED).past_facts)
    assert set(read(grammar.merge(ENDED, merged, PAGE)).facts) == {TEA, cat, OSLO}
    with pytest.raises(ConflictingEdits):
        grammar.merge(PAGE, PAGE.replace("Oslo", "Bergen"), ENDED)
