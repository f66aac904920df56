from contexts.changes.diff import diff_lines, diff_of
from contexts.core.kind import Edit
from contexts.kinds.pages.kind import PAGE


def sketch(lines):
    return [
        (line.mark, line.count or "".join(f"[{text}]" if changed else text for text, changed in line.pieces))
        for line in lines
    ]


def test_changed_words_are_marked_in_english_and_chinese():
    assert sketch(diff_lines("Lives in Oslo\n我住在杭州", "Lives in Bergen\n我住在苏州")) == [
        ("removed", "Lives in [Oslo]"),
        ("removed", "我住在[杭]州"),
        ("added", "Lives in [Bergen]"),
        ("added", "我住在[苏]州"),
    ]


def test_far_lines_are_skipped_and_a_cut_says_how_much_it_hides():
    before = "\n".join("abcdefgh")
    assert sketch(diff_lines(before, before + "\n1\n2\n3", context=1, most=3)) == [
        ("skipped", 7),
        ("same", "h"),
        ("added", "1"),
        ("cut", 2),
    ]


def test_line_endings_are_no_difference():
    assert diff_lines("a\r\nb\r\n", "a\nb") == []


def test_a_new_fact_is_shown_without_the_id_that_was_made_for_it():
    after = {"markdown": "## Facts\n- id: fact_0123456789\n  statement: Likes tea\n"}

    lines = diff_of(Edit(PAGE, "profile/facts", "profile", {"markdown": "## Facts\n"}, after))

    assert sketch(lines) == [("same", "## Facts"), ("added", "- statement: Likes tea")]
