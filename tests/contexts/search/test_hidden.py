"""What a caller may not see moves no result, no order and no score."""

from datetime import UTC, datetime
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.tenancy import owner_scope
from contexts.core.access import Access, Tier
from contexts.search.embedding import embed_query
from contexts.search.index import Entry, index_item
from contexts.search.ranking import rank
from contexts.search.related import related
from tests.cast import make_user

TEXTS = ["Ada: Do you like tea?", "Bob: Green tea, since May", "I want to work out", "Joined a gym", "我喜欢喝茶"]
QUERIES = ["tea", "When did Bob join the gym?", "茶 in May 2024"]
MAY, LONG_AGO = datetime(2024, 5, 9, tzinfo=UTC), datetime(2020, 1, 1, tzinfo=UTC)
WAYS_TO_HIDE = [{"tier": Tier.FRIEND}, {"private": True}, {"expires_at": LONG_AGO}, {"retired": True}]

vector_of = cache(embed_query)
notes = st.tuples(
    st.fixed_dictionaries(
        {
            "text": st.sampled_from(TEXTS),
            "conversation": st.sampled_from(["", "a", "a", "b"]),
            "occurred_at": st.sampled_from([None, MAY]),
        }
    ),
    st.booleans(),
    st.one_of(st.just({}), st.sampled_from(WAYS_TO_HIDE)),
)


def what_a_visitor_gets(numbered_notes):
    owner = make_user()
    visitor = Access.of_visitor(owner)
    with owner_scope(owner.pk):
        for number, (details, embedded, hiding) in numbered_notes:
            given = {"tier": Tier.PUBLIC, **details, **hiding}
            tier = given.pop("tier")
            entry = Entry(f"frag_{number}", "note", **given)
            vectors = {entry.text: vector_of(entry.text)} if embedded else {}
            index_item(owner.pk, entry.id, source="notes", tier=tier, entries=[entry], vectors=vectors)
        return [
            (
                rank(visitor, query=query, vector=vector_of(query), limit=5),
                related(visitor, text=query, vector=vector_of(query), kinds=None, limit=3),
            )
            for query in QUERIES
        ]


@settings(max_examples=25)
@given(st.lists(notes, min_size=4, max_size=12))
def test_hidden_passages_change_nothing(db, model, drawn):
    everything = list(enumerate(drawn))
    in_sight = [(number, note) for number, note in everything if not note[2]]

    assert what_a_visitor_gets(everything) == what_a_visitor_gets(in_sight)
