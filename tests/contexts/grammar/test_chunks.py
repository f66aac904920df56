"""A page means the same wherever it is cut into chunks, and an edit leaves most chunks alone."""

from dataclasses import replace
from unittest.mock import patch

import pytest
from hypothesis import given

from contexts import grammar
from contexts.grammar import Fact, GrammarError, chunks
from tests.contexts.grammar.test_properties import facts, pages, quick, read

LARGE = "## Facts\n" + "".join(f"- id: f{number}\n  statement: Fact {number}\n" for number in range(3000))


def results(text, fact):
    chunks.read_chunks.cache_clear()
    edits = [
        text,
        grammar.add_fact(text, fact),
        grammar.add_fact(text, replace(fact, ended="2024")),
        grammar.add_timeline_entry(text, date="2024", title="t"),
        *(grammar.replace_fact(text, old.id, fact) for old in read(text).facts),
        *(grammar.remove_fact(text, old.id) for old in read(text).facts),
    ]
    return [(edited, read(edited), [*map(set, grammar.changed_facts(read(text), read(edited)))]) for edited in edits]


@quick
@given(pages, facts)
def test_cutting_at_every_chance_changes_nothing(text, fact):
    with patch.object(chunks, "SHORTEST_CHUNK", 1):
        cut = results(text, fact)
    assert cut == results(text, fact)


def test_an_edit_in_the_middle_of_a_large_page_parses_a_few_chunks():
    before = read(LARGE)
    ended = Fact(id="f1500", statement="Fact 1500", ended="2024")
    after = read(grammar.replace_fact(LARGE, ended.id, ended))
    assert len(after.chunks) > 15
    assert len(set(after.chunks) - set(before.chunks)) <= 4
    assert grammar.changed_facts(before, after) == ([before.facts[1500]], [ended])


@pytest.mark.parametrize("bad", ["- id: f7\n  statement: Again\n", "- confidence: 7\n  statement: x\n"])
def test_an_error_late_in_a_large_page_names_its_line(bad):
    with pytest.raises(GrammarError, match="Line 6004"):
        read(f"---\n---\n{LARGE}{bad}")
