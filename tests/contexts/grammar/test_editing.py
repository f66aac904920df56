import pytest

from contexts import grammar
from contexts.grammar import Fact, GrammarError

TEA = Fact(id="tea", statement="Likes tea")


def read(text):
    return grammar.parse(text, slug="page")


def test_a_fact_joins_the_chinese_section_with_the_pages_line_ending():
    text = "\ufeff## 事实\r\n- statement：甲\r\n\r\n## 其他\r\n"
    assert grammar.add_fact(text, TEA) == text.replace("甲\r\n", "甲\r\n- id: tea\r\n  statement: Likes tea\r\n")


@pytest.mark.parametrize("text", ["```\ncode", "## Facts\n- statement: a <!-- open", "%% open\n", "---\n---"])
def test_a_fact_is_read_even_when_the_page_ends_in_something_open(text):
    edited = grammar.add_fact(text, TEA)
    assert edited.startswith(text)
    assert read(edited).facts[-1] == TEA


@pytest.mark.parametrize("value", ["a\n- statement: b", "a\rb", "a\u2028b", "a\x00"])
def test_no_value_can_forge_another_record(value):
    for field in ("id", "statement", "entity", "key", "quote", "valid_until"):
        with pytest.raises(GrammarError):
            grammar.add_fact("", Fact(**{"id": "a", "statement": "b", field: value}))
    for field in ("date", "title", "detail"):
        with pytest.raises(GrammarError):
            grammar.add_timeline_entry("", **{"date": "2024", "title": "a", "detail": "", field: value})


@pytest.mark.parametrize("title", ["a | b", "a｜b", " "])
def test_bad_timeline_titles(title):
    with pytest.raises(GrammarError):
        grammar.add_timeline_entry("", date="2024", title=title)


def test_a_taken_or_missing_id_is_refused():
    text = grammar.add_fact("", TEA)
    with pytest.raises(GrammarError, match="already has"):
        grammar.add_fact(text, TEA)
    with pytest.raises(GrammarError, match="no fact"):
        grammar.remove_fact(text, "coffee")


def test_a_fact_is_replaced_where_it_stands_and_keeps_its_comments():
    text = "## Facts\n* key：home\n    statement: Oslo %% why %%\n    quote: q\n    id: a\n- statement: next\n"
    fact = Fact(id="a", key="home", statement="Bergen", confidence=1.0)
    assert grammar.replace_fact(text, "a", fact) == (
        "## Facts\n* key：home\n    statement: Bergen %% why %%\n    id: a\n    confidence: 1.0\n- statement: next\n"
    )


def test_forgetting_a_fact_never_exposes_a_comment():
    text = "## Facts\n- id: a\n  statement: x <!-- SECRET\nSECRET -->\n"
    assert grammar.remove_fact(text, "a") == "## Facts\n<!-- SECRET\nSECRET -->\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tags: [ a ]  # mine\n", "tags: [ a, b ]  # mine\n"),
        ("tags:\n    - a # mine\n# end\nz: 1\n", "tags:\n    - a # mine\n    - b\n# end\nz: 1\n"),
        ("标题: 😀\ntags: [] # mine\n", "标题: 😀\ntags: [b] # mine\n"),
    ],
)
def test_tags_are_edited_in_the_pages_own_style(before, after):
    assert grammar.add_tag(f"---\n{before}---\n", "#b") == f"---\n{after}---\n"
    assert grammar.remove_tag(f"---\n{after}---\n", "b") == f"---\n{before}---\n"


def test_the_tier_is_set_under_the_name_that_the_page_uses():
    assert grammar.set_field("---\ntier: public # x\n---\n", "visibility", "friend") == ("---\ntier: friend # x\n---\n")
    both = "---\ntier: public\nvisibility: public\n---\n"
    assert read(grammar.set_field(both, "visibility", "private")).tier == "private"


@pytest.mark.parametrize("old", ["a: |\n  x\n  y\n\n", "a:\n", "a:\n  b: [1]\n  c:\n"])
def test_any_value_can_be_replaced_or_removed(old):
    text = f"---\n{old}# kept\nz: 1\n---\n"
    assert read(grammar.set_field(text, "a", "new")).frontmatter == {"a": "new", "z": "1"}
    assert grammar.set_field(text, "a", None).replace("\n\n", "\n") == "---\n# kept\nz: 1\n---\n"


def test_a_body_cannot_widen_its_page_or_attach_a_file():
    forged = "---\nvisibility: public\nfiles: [file_1]\n---\nText"
    for text in (grammar.new_page(body=forged), grammar.replace_body("old", forged)):
        assert (read(text).tier, read(text).files, read(text).body) == ("private", (), "Text")


@pytest.mark.parametrize("start", ["", "\n", "\ufeff"])
def test_a_body_with_its_own_frontmatter_ends_with_one_block(start):
    body = f"{start}---\ntitle: Theirs\ntags: [tea]\ntier: friend\n---\nText\n"

    assert grammar.new_page(title="Ours", body=body) == "---\ntitle: Ours\ntags: [tea]\n---\nText\n"
    assert (
        grammar.replace_body("---\nvisibility: public\n---\nOld", body)
        == "---\nvisibility: friend\ntitle: Theirs\ntags: [tea]\n---\nText\n"
    )


@pytest.mark.parametrize("body", ["---\nJust prose.\n---\nMore", "---\n# Heading\n---\n", "---\na: [\n---\n"])
def test_text_between_two_rules_stays_text(body):
    assert read(grammar.new_page(title="A", body=body)).body == body


def test_a_new_body_keeps_facts_and_timeline_unless_it_has_its_own():
    text = grammar.add_fact(grammar.new_page(title="Plan: 2027", body="old"), TEA)
    text = grammar.add_timeline_entry(text, date="2024", title="Moved")
    for body in ("new", "new\n## Facts\n- a plain bullet\n", "new\n```"):
        page = read(grammar.replace_body(text, body))
        assert (page.title, page.facts, len(page.timeline)) == ("Plan: 2027", (TEA,), 1)
        assert "old" not in page.body
    page = read(grammar.replace_body(text, "## Facts\n- statement: Own\n"))
    assert ([fact.statement for fact in page.facts], len(page.timeline)) == (["Own"], 1)


def test_links_are_added_to_the_prose_and_removed_without_losing_words():
    text = "Hi\n\n## Facts\n"
    linked = grammar.add_link(text, "career", "cv")
    assert linked == "Hi\n\n[[career/cv]]\n\n## Facts\n" == grammar.add_link(linked, "career", "cv")
    assert grammar.remove_link(linked, "career", "cv", own_source="profile") == text
    assert grammar.remove_link("See [[CV|my CV]].", "career", "cv", own_source="career") == "See my CV."


def test_links_follow_a_move():
    text = "[[Old#H|x]] [[a/old]] [[b/old]] `[[old]]`"
    assert grammar.rewrite_links(text, ("a", "old"), ("a", "new"), own_source="a") == (
        "[[new#H|x]] [[a/new]] [[b/old]] `[[old]]`"
    )
    assert grammar.rewrite_links("[[old]]", ("a", "old"), ("b", "old"), own_source="a") == "[[b/old]]"
