import pytest

from contexts import grammar
from contexts.grammar import ConflictingEdits, Fact, merge


def remember(text, name, statement=None, **fields):
    return grammar.add_fact(text, Fact(id=name, statement=statement or name, **fields))


def happen(text, title):
    return grammar.add_timeline_entry(text, date="2024", title=title)


@pytest.mark.parametrize("base", ["", "Hi", "Hi\r\n", remember(happen("Hi\n", "old"), "old")])
def test_both_sides_append(base):
    assert merge(base, remember(base, "a"), remember(base, "b")) == remember(remember(base, "a"), "b")
    assert merge(base, happen(base, "a"), happen(base, "b")) == happen(happen(base, "a"), "b")


def test_a_new_fact_stays_above_the_other_sides_new_heading():
    base = remember("", "a")
    assert merge(base, happen(base, "x"), remember(base, "b")) == happen(remember(base, "b"), "x")


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("a\n", "a\n\nb\n", "a\n\nc\n", "a\n\nb\n\nc\n"),
        ("a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"),
        ("a\nb\nc", "A\nb\nc", "A\nb\nC", "A\nb\nC"),
        ("a\nb\n", "A\r\nb\r\n", "a\nb\nc\n", "A\r\nb\r\nc\n"),
        ("a\nbad\n", "A\nbad\nmine\n", "a\n", "A\nmine\n"),
        ("a\nbad\n", "new\nA\nbad\n", "a\n", "new\nA\n"),
        ("x\n", "---\na: 1\n---\nx\n", "---\nb: 2\n---\nx\n", "---\na: 1\nb: 2\n---\nx\n"),
        (
            "---\ntags: [a, b]\n---\n",
            "---\ntags: [a, b, c]\n---\n",
            "---\ntags: [b]\n---\n",
            "---\ntags: [b, c]\n---\n",
        ),
    ],
)
def test_separate_changes_merge(base, ours, theirs, merged):
    assert merge(base, ours, theirs) == merged


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        ("a\n", "b\n", "c\n"),
        ("a\nb\n", "a\nB\n", "a\n"),
        ("", "---\ntitle: a\n---\n", "---\ntitle: b\n---\n"),
        ("", "---\ntier: public\n---\n", "---\nvisibility: friend\n---\n"),
        (remember("", "a"), remember("", "a", "changed"), remember("", "a", confidence=0.5)),
        (remember("", "a"), remember("", "a", "changed"), "## Facts\n"),
        ("", remember("", "a", key="home"), remember("", "b", key="home")),
        (remember("", "a"), "<!--\n" + remember("", "a"), remember(remember("", "a"), "b")),
    ],
)
def test_real_clashes_are_never_settled_silently(base, ours, theirs):
    for sides in ((ours, theirs), (theirs, ours)):
        with pytest.raises(ConflictingEdits):
            merge(base, *sides)


def test_undoing_the_first_fact_keeps_the_heading_for_a_later_one():
    after = remember("Hi\n", "bad")
    assert merge(after, remember(after, "mine"), "Hi\n") == remember("Hi\n", "mine")


def test_a_moved_fact_takes_the_other_sides_edit():
    base, moved = remember(remember("", "a"), "b"), remember(remember("", "b"), "a")
    for name in "ab":
        edit = Fact(id=name, statement="edited")
        assert merge(base, moved, grammar.replace_fact(base, name, edit)) == (grammar.replace_fact(moved, name, edit))


def test_a_long_page_with_changes_throughout():
    def page(*edited):
        return "".join(f"line {n}{'!' if n % 10 in edited else ''}\n" for n in range(3000))

    assert merge(page(), page(1), page(2)) == page(1, 2)


@pytest.mark.parametrize(
    ("ours", "merged"),
    [
        ("Bring a hat.\nDay 1: Lisbon\nDay 2: Braga\n", "Bring a hat.\nDay 1: Sintra\nDay 2: Braga\n"),
        ("Bring a hat.\nDay 1: Lisbon\n", "Bring a hat.\nDay 1: Sintra\n"),
        ("Day 2: Braga by train\n", "Day 1: Sintra\nDay 2: Braga by train\n"),
    ],
)
def test_winning_a_line_keeps_the_other_sides_edits_beside_it(ours, merged):
    base = "Day 1: Porto\nDay 2: Braga\n"
    assert merge(base, ours, base.replace("Porto", "Sintra"), theirs_wins=True) == merged


def test_a_line_that_both_sides_removed_is_no_conflict_beside_a_reworded_one():
    assert merge("买牛奶\n周五去杭州\n", "周六去杭州\n", "周五去杭州\n") == "周六去杭州\n"
