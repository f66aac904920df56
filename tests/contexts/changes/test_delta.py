import hashlib

from hypothesis import given
from hypothesis import strategies as st

from contexts.changes import delta

LINES = st.lists(st.sampled_from(["a\n", "好\n", "b\r\n", "\n", "c", "\r", "long " * 300 + "\n"]), max_size=12).map(
    "".join
)


@given(LINES, LINES, LINES)
def test_deltas_lead_there_and_back_and_hash_as_the_text_does(first, second, third):
    text = delta.Text(first)
    for old, new in ((first, second), (second, third)):
        hunks = delta.between(old, new)
        assert delta.applied(delta.inverted(hunks), new) == old
        text.apply(hunks)
        assert (str(text), text.sha256()) == (new, hashlib.sha256(new.encode()).hexdigest())


def test_two_distant_edits_store_only_their_lines():
    lines = [f"line {number}\n" for number in range(5000)]
    hunks = delta.between("".join(lines), "".join(["new\n", *lines[1:], "end\n"]))
    assert [(hunk.removed, hunk.added) for hunk in hunks] == [("line 0\n", "new\n"), ("", "end\n")]
