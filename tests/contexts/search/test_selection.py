import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from contexts.search.selection import CROWDING, select

rows = st.tuples(st.integers(0, 30), st.integers(0, 10), st.booleans())


@given(st.lists(rows, min_size=1, max_size=80), st.integers(1, 6))
def test_a_short_list_is_the_start_of_the_whole_ranking(drawn, limit):
    records = np.array([(entry, entry % 3) for entry, _, _ in drawn], [("entry", "i8"), ("item", "i8")])
    scores = np.array([score / 10 for _, score, _ in drawn], np.float32)
    wanted = np.array([is_wanted for _, _, is_wanted in drawn])

    whole = select(records, scores, wanted, limit=len(drawn), crowding=CROWDING)

    assert select(records, scores, wanted, limit=limit, crowding=CROWDING) == whole[:limit]
    assert sorted(records["entry"][row] for row, _ in whole) == sorted(set(records["entry"][wanted]))
