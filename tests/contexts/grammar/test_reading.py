import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from contexts.grammar import Fact, GrammarError, TooLarge, clean_slug, cleaned, derive_slug, expires_at, parse

CONTRACT = """\
---
type: profile
title: Ada
visibility: recruiter
tags: [work]
files: []
---
Builds compilers. See [[career/history]].

## Facts
- id: fact_01
  entity: Ada
  statement: Lives in Lisbon
  confidence: 0.9
  valid_until: 2028-01-01

## Timeline
- 2024-06 | Joined Example Ltd | Back end
"""


def read(text):
    return parse(text, slug="page")


def statements(text):
    return [fact.statement for fact in read(text).facts]


@pytest.mark.parametrize("text", [CONTRACT, "\ufeff" + CONTRACT.replace("\n", "\r\n")])
def test_the_contracts_page_is_read_with_or_without_bom_and_crlf(text):
    page = read(text)
    assert (page.type, page.title, page.tier, page.tags) == ("profile", "Ada", "recruiter", ("work",))
    assert page.facts == (
        Fact(id="fact_01", entity="Ada", statement="Lives in Lisbon", confidence=0.9, valid_until="2028-01-01"),
    )
    assert [(e.date, e.title, e.detail) for e in page.timeline] == [("2024-06", "Joined Example Ltd", "Back end")]
    assert page.links == (("career", "history"),)
    assert page.sections == (((), "Builds compilers. See [[career/history]]."),)
    assert page.warnings == ()


def test_defaults():
    page = read("text\n## Facts\n")
    assert (page.type, page.title, page.tier, page.states_tier) == ("note", "page", "private", False)
    assert read("# Notes on C# #\n").title == "Notes on C#"
    assert read("---\ntier: Friend\n---\n").tier == "friend"


def test_yaml_scalars_stay_the_strings_typed():
    page = read("---\ntitle: 2027\ntags: [no, 1.10]\nborn: 1990-01-01\nx: !!python/name:os.system ''\n---\n")
    assert (page.title, page.tags) == ("2027", ("no", "1.10"))
    assert json.loads(json.dumps(page.frontmatter))["born"] == "1990-01-01"


@pytest.mark.parametrize("tags", ["""'["a","b"]'""", "a, b", "'#a, #b'", "a，b", "\n  - a\n  - b\n  - a"])
def test_tags_as_people_write_them(tags):
    assert read(f"---\ntags: {tags}\n---\n").tags == ("a", "b")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("---\ntitle: x\ntags: [a, b\n---\n", "line 3"),
        ("---\nvisibility: everyone\n---\n", "not a tier"),
        ("---\nvisibility: public\ntier: private\n---\n", "disagree"),
        ("---\nvisibility: private\nvisibility: public\n---\n", "Line 3: “visibility” is given twice"),
        ("---\na: &a [x]\nb: [*a, *a]\n---\n", "aliases"),
        ("---\na: " + "[" * 20 + "]" * 20 + "\n---\n", "too deeply"),
        ("---\njust words\n---\n", "key: value"),
        ("---\ncreated: {{date}}\n---\n", "a key must be plain text"),
        ('---\ntitle: "\\0"\n---\n', "NUL"),
        ("a\nb\x00", "Line 2 holds a NUL"),
        ("\ud800", "surrogate"),
        ("## Facts\n- id: a\n  statement: x\n- id: a\n  statement: y\n", "Line 4 repeats"),
        ("---\n---\n## Facts\n- statement: x\n  confidence: nan\n", "Line 5: confidence"),
        ("## Facts\n- statement: x\n  valid_until: 2027-02-30\n", "not a date"),
        ("## Facts\n- id: a#b\n  statement: x\n", "a fact's id"),
    ],
)
def test_refusals_name_the_cause(text, said):
    with pytest.raises(GrammarError, match=said) as refusal:
        read(text)
    assert str(refusal.value) == refusal.value.template % refusal.value.params


def test_frontmatter_limits():
    assert read("---\na: " + "[" * 19 + "]" * 19 + "\n---\n").frontmatter
    with pytest.raises(TooLarge):
        read(f"---\na: {'字' * 22_000}\n---\n")


def test_a_facts_value_is_the_rest_of_its_line_indented_or_not():
    text = "## Facts\n- id: a\nstatement: Plan: [x] # 'y'\n- Just a bullet\n* statement: two\n"
    assert statements(text) == ["Plan: [x] # 'y'", "two"]
    assert read(text).sections == ((("Facts",), "- Just a bullet"),)
    assert read(text).facts[1].id == read("## Facts\n- statement: two").facts[0].id


def test_chinese_pages():
    page = read("## 事实\n- statement：住在杭州\n\n## 时间线\n- 2024年6月｜入职｜后端\n- 2020年1月5日｜搬家\n")
    assert page.facts[0].statement == "住在杭州"
    assert [(e.date, e.title) for e in page.timeline] == [("2024-06", "入职"), ("2020-01-05", "搬家")]


def test_equal_timeline_entries_get_their_own_ids():
    first, second = read("## Timeline\n- 2024 | a | b | c\n- 2024 | a | b | c\n").timeline
    assert first.id != second.id
    assert first.detail == "b | c"


@pytest.mark.parametrize("wrapper", ["```\n{}```\n", "~~~~\n~~~\n{}", "<!--\n{}-->", "%%\n{}%%", "a <!-- {}"])
def test_nothing_is_read_in_code_or_comments(wrapper):
    page = read(wrapper.format("## Facts\n- statement: x\n[[a/b]]\n## Timeline\n- 2024 | y\n"))
    assert (page.facts, page.timeline, page.links) == ((), (), ())


def test_links():
    text = "[[My Trip|x]] [[a/b#H]] [[c\\|d]] `[[no]]` ![[x.png]] [[../x]] [[a/b/c]] %% [[no]] %% [[a/b]]"
    assert read(text).links == ((None, "my-trip"), ("a", "b"), (None, "c"))


def test_sections_and_comments():
    page = read("# A\none <!-- x --> `%%`\n### B\ntwo %% y\nz %%\n## C\nthree")
    assert page.sections == ((("A",), "one  `%%`"), (("A", "B"), "two"), (("A", "C"), "three"))
    assert page.comments == ("x", "y\nz")


@pytest.mark.parametrize(
    "text",
    [
        "## Facts\n- id: a\n  entity: Ada\n",
        "## Facts\n- statement: a\n  wrapped\n",
        "## Notes\n- statement: a\n",
        "## Timeline\n- 2024-13 | a\n",
        "## Timeline\n- June 2024 | a\n",
        "- 2024 | a\n",
        "\n---\nvisibility: public\n---\n",
        "100%% sure\n",
    ],
)
def test_near_misses_are_warned_of(text):
    assert read(text).warnings


def test_visitors_get_no_frontmatter_comments_quotes_or_expired_facts():
    text = (
        "---\nnote: SECRET\n---\nHi <!-- SECRET -->\n%%\nSECRET\n%%\n## Facts\n"
        "- quote: SECRET\n  id: a\n  statement: shown %% SECRET %%\n  origin: SECRET\n"
        "- id: old\n  statement: SECRET\n- id: b\n  statement: too\n\n  quote: SECRET\n<!-- SECRET"
    )
    shown = cleaned(text, is_expired=lambda fact: fact.id == "old")
    assert "SECRET" not in shown
    assert statements(shown) == ["shown", "too"]


def test_a_bare_date_lasts_through_that_day_in_the_owners_zone():
    shanghai = ZoneInfo("Asia/Shanghai")
    assert expires_at("2028-01-01", shanghai) == datetime(2028, 1, 1, 16, tzinfo=UTC)
    assert expires_at("2028-02", UTC) == datetime(2028, 3, 1, tzinfo=UTC)
    assert expires_at("2028-01-01T10:00:00Z", shanghai) == datetime(2028, 1, 1, 10, tzinfo=UTC)
    assert expires_at("9999-12-31", ZoneInfo("Etc/GMT+12")).astimezone(UTC).year == 9999


def test_one_slug_rule():
    assert clean_slug("My Trip") == derive_slug("My Trip") == "my-trip"
    assert clean_slug("Cafe\u0301") == "café"
    assert clean_slug("हिन्दी") == "हिन्दी"
    assert len({derive_slug(name) for name in ("1 사과", "1 바다", "1", "?", "!")}) == 5


@pytest.mark.parametrize("text", ["../x", "a/b", "", " ", "a.b", "a" * 81, "字" * 67, "a\x00", "\ud800"])
def test_bad_slugs_are_refused_but_can_be_derived_from(text):
    with pytest.raises(GrammarError):
        clean_slug(text)
    assert clean_slug(derive_slug(text)) == derive_slug(text)
