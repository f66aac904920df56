"""Laws that hold for any page, tried on pages stitched from the grammar's awkward corners."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from contexts import grammar
from contexts.grammar import ConflictingEdits, Fact, GrammarError, merge

quick = settings(derandomize=True, deadline=None, database=None, max_examples=100)

HEADS = [
    "",
    "---\n---\n",
    "---\n# why\nz: 1\ntags: [a, 'b c']  # mine\ntitle: 杭州\n---\n",
    "---\ntags:\n  - a\n  # between\n  - b\nnote: |\n  text\n---\n",
]
LINES = [
    *("", "", "text", "  indented", "# Title", "## Facts", "## Facts", "## 事实", "### Sub", "## Timeline"),
    *("- id: a\n  statement: one", "- statement：二\nquote: q", "- id: c\n  statement: x <!-- c -->"),
    *("- plain", "key: stray", "- 2024 | t | d", "- 2024年6月｜入职", "[[a/b]] and [[c|d]]", "---"),
    *("```", "~~~", "<!--", "-->", "%%", "a %% b %% c", "`%%`"),
]


def read(text):
    return grammar.parse(text, slug="page")


def is_valid(text):
    with suppress(GrammarError):
        return bool(read(text))
    return False


pages = st.builds(
    lambda bom, head, lines, last, newline: bom + (head + "\n".join(lines) + last).replace("\n", newline),
    st.sampled_from(["", "\ufeff"]),
    st.sampled_from(HEADS),
    st.lists(st.sampled_from(LINES), max_size=12),
    st.sampled_from(["", "\n"]),
    st.sampled_from(["\n", "\r\n"]),
).filter(is_valid)
awkward = st.lists(st.sampled_from([*"a字 :：#`\\%[]{}'\"-,&*!😀", "%%", "<!--", "-->"]), min_size=1).map("".join)
words = awkward.map(str.strip).filter(bool)
facts = st.builds(
    Fact,
    id=st.just("new"),
    statement=words,
    quote=words | st.just(""),
    confidence=st.none() | st.floats(0, 1),
)


def only_inserts(before, after):
    """Whether `after` is `before` with one run of characters put in."""
    shared = next((i for i, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), len(before))
    return len(after) >= len(before) and after.endswith(before[shared:])


@quick
@given(st.text() | st.lists(awkward | st.sampled_from([*HEADS, *LINES, "---\n", "\n", "tags: "])).map("".join))
def test_any_text_is_read_or_refused(text):
    with suppress(GrammarError):
        assert text.endswith(read(text).body)


@quick
@given(pages, facts)
def test_remember_inserts_one_fact_and_forget_takes_it_out(text, fact):
    edited = grammar.add_fact(text, fact)
    assert only_inserts(text, edited)
    assert read(edited).facts == (*read(text).facts, fact)
    assert read(edited).timeline == read(text).timeline
    assert only_inserts(grammar.remove_fact(edited, fact.id), edited)
    assert read(grammar.remove_fact(edited, fact.id)).facts == read(text).facts


@quick
@given(pages.map(lambda text: grammar.add_fact(text, Fact(id="z", statement="z"))), facts)
def test_replacing_or_forgetting_a_fact_leaves_the_others_and_every_comment(text, fact):
    page = read(text)
    first, *others = page.facts
    replaced, removed = read(grammar.replace_fact(text, first.id, fact)), read(grammar.remove_fact(text, first.id))
    assert (replaced.facts, removed.facts) == ((fact, *others), tuple(others))
    assert replaced.comments == removed.comments == page.comments
    assert grammar.replace_fact(text, first.id, first) == text


@quick
@given(pages, words, words)
def test_a_timeline_entry_is_only_inserted(text, title, detail):
    edited = grammar.add_timeline_entry(text, date="1999", title=title, detail=detail)
    assert only_inserts(text, edited)
    *old, new = read(edited).timeline
    assert (tuple(old), new.title, new.detail) == (read(text).timeline, title, detail)
    assert read(edited).facts == read(text).facts


@quick
@given(pages, words.map(lambda word: "t" + word))
def test_a_tag_is_only_inserted(text, tag):
    edited = grammar.add_tag(text, tag)
    assert only_inserts(text, edited)
    assert read(edited).tags == (*read(text).tags, tag)
    if read(text).tags:
        assert grammar.remove_tag(edited, tag) == text


@quick
@given(pages)
def test_a_link_is_only_inserted(text):
    edited = grammar.add_link(text, "x", "y")
    assert only_inserts(text, edited)
    assert set(read(edited).links) == {*read(text).links, ("x", "y")}
    removed = grammar.remove_link(edited, "x", "y", own_source="a")
    assert only_inserts(removed, edited)
    assert read(removed).links == read(text).links


@quick
@given(pages, st.text())
def test_any_title_round_trips_and_forges_nothing(text, title):
    if "\x00" not in title:
        edited = read(grammar.set_field(text, "title", title))
        assert edited.frontmatter == read(text).frontmatter | {"title": title}
        assert edited.body == read(text).body


@quick
@given(st.text())
def test_a_derived_slug_is_a_clean_one(text):
    assert grammar.clean_slug(grammar.derive_slug(text)) == grammar.derive_slug(text)


@quick
@given(pages, pages, pages)
def test_merge_laws(base, ours, theirs):
    assert merge(base, ours, base) == merge(base, base, ours) == merge(base, ours, ours) == ours
    with suppress(ConflictingEdits):
        merged = {fact.id for fact in read(merge(base, ours, theirs)).facts}
        was, mine, other = ({f.id for f in read(text).facts} for text in (base, ours, theirs))
        assert (mine | other) - was <= merged <= mine | other


@quick
@given(st.lists(st.tuples(st.booleans(), st.sampled_from(["fact", "entry", "tag", "link"])), max_size=8))
def test_undoing_one_author_newest_first_leaves_the_others_work(steps):
    def apply(text, kind, name):
        return {
            "fact": lambda: grammar.add_fact(text, Fact(id=name, statement=name)),
            "entry": lambda: grammar.add_timeline_entry(text, date="2024", title=name),
            "tag": lambda: grammar.add_tag(text, name),
            "link": lambda: grammar.add_link(text, "a", name),
        }[kind]()

    current = owners = "---\ntags: [a]\n---\nHi\n"
    agents = []
    for number, (is_agent, kind) in enumerate(steps):
        before, current = current, apply(current, kind, f"n{number}")
        if is_agent:
            agents.append((before, current))
        else:
            owners = apply(owners, kind, f"n{number}")
    for before, after in reversed(agents):
        current = merge(after, current, before)
    for part in ("facts", "timeline", "tags", "links"):
        assert getattr(read(current), part) == getattr(read(owners), part)
    assert sorted(filter(None, current.split("\n"))) == sorted(filter(None, owners.split("\n")))
