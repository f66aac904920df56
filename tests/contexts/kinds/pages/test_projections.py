"""What is read from a page's text can always be read again."""

from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.tenancy import owner_scope
from contexts.features.reindex import reindex
from contexts.kinds.pages.models import Fact, Link, Page, TimelineEntry
from contexts.search.models import Passage
from tests.agents import as_owner
from tests.cast import make_user

START = "---\n# kept\nzeta:   1\ntags: [old]\n---\r\nProse <!-- aside -->  \n"

slugs = st.sampled_from(["a", "b"])
words = st.sampled_from(["tea", "kayak", "杭州", "C++", "no: #1"])
page = st.fixed_dictionaries({"source": st.just("profile"), "slug": slugs})


def calls(name, **arguments):
    return st.tuples(page, st.fixed_dictionaries(arguments)).map(lambda parts: (name, parts[0] | parts[1]))


ids = st.sampled_from(["one", "two", "three"])
small_edits = st.one_of(
    calls("remember", statement=words, id=ids, key=st.sampled_from(["", "home"])),
    calls("remember", statement=words, valid_until=st.just("2020-01-01")),
    calls("forget", id=ids, outcome=st.sampled_from(["wrong", "ended"])),
    calls("add_tag", tag=words),
    calls("remove_tag", tag=words),
    calls("add_timeline_entry", date=st.just("2024-06"), title=words),
    st.tuples(st.sampled_from(["add_link", "remove_link"]), st.fixed_dictionaries({"from": page, "to": page})),
)
any_edits = st.one_of(small_edits, small_edits, calls("delete_page"), calls("restore_page"))


def furnished():
    owner = make_user()
    me = as_owner(owner)
    me.put_pages(pages=[{"source": "profile", "slug": slug, "markdown": START} for slug in "ab"])
    return owner, me


def projections(owner):
    volatile = {"id", "author", "stated_at"}
    with owner_scope(owner.pk):
        return [
            sorted(
                map(repr, model._base_manager.values(*(f.name for f in model._meta.fields if f.name not in volatile)))
            )
            for model in (Page, Fact, TimelineEntry, Link, Passage)
        ]


@settings(max_examples=12)
@given(edits=st.lists(any_edits, min_size=5, max_size=12))
def test_reindex_reproduces_the_projections(db, no_model, edits):
    owner, me = furnished()
    for name, arguments in edits:
        me.call(name, arguments)
    before, answers = projections(owner), (me.recall(include_expired=True), me.who_am_i())
    reindex(owner)
    assert (projections(owner), (me.recall(include_expired=True), me.who_am_i())) == (before, answers)

    with owner_scope(owner.pk):
        Page.objects.update(title="", tags=[], prose="", hash="")
        Fact.objects.update(statement="damaged")
        for model in (TimelineEntry, Link):
            model.objects.all().delete()
    reindex(owner)
    assert projections(owner) == before


@settings(max_examples=12)
@given(edits=st.lists(small_edits, min_size=5, max_size=12))
def test_small_edits_leave_the_other_bytes_alone(db, no_model, edits):
    _, me = furnished()
    for name, arguments in edits:
        me.call(name, arguments)
    for slug in "ab":
        markdown = me.get_page(source="profile", slug=slug)["markdown"]
        assert markdown.startswith("---\n# kept\nzeta:   1\ntags: [old")
        assert "]\n---\r\nProse <!-- aside -->  \n" in markdown
