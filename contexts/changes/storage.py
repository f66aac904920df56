"""How a change stores its two states.

Small states are stored whole. For a kind with a `delta_field`, that text is left out of `before` and `after`: the
change holds a delta from the item's previous text, and now and then a snapshot of the text as well.
"""

import json
from typing import Any

from contexts.changes.delta import Delta, between
from contexts.core.kind import State

# A snapshot is taken once replaying the deltas since the last one costs this much more than reading the text.
_REPLAY_ALLOWANCE = 100_000
# What fetching one more row costs, in bytes of text.
_ROW_COST = 250


def store_states(
    change: Any, *, before: State | None, after: State | None, field: str | None, replay_cost: int | None
) -> None:
    """Fill in the columns of a `Change`, or of a migration's model of one.

    `replay_cost` is that of the change which left `before`. Pass None if there is none, to get a snapshot.
    """
    change.before, change.after = before, after
    if field:
        old = "" if before is None else before[field]
        # An item in the trash keeps its text.
        new = old if after is None else after[field]
        change.before, change.after = _without(field, before), _without(field, after)
        change.delta = [] if before is None else between(old, new)
        change.replay_cost = (replay_cost or 0) + _size_of_delta(change.delta) + _ROW_COST
        if before is None or replay_cost is None or change.replay_cost > len(new) + _REPLAY_ALLOWANCE:
            change.snapshot, change.replay_cost = new, 0
    change.size = stored_size(change)


def stored_size(change: Any) -> int:
    """The bytes charged to the account for it."""
    return size_of(change.after or None) + _size_of_delta(change.delta or ()) + len((change.snapshot or "").encode())


def size_of(state: State | None) -> int:
    return 0 if state is None else len(json.dumps(state, ensure_ascii=False).encode())


def _size_of_delta(delta: Delta) -> int:
    return sum(len(removed.encode()) + len(added.encode()) for _offset, removed, added in delta)


def _without(field: str, state: State | None) -> State | None:
    return None if state is None else {name: value for name, value in state.items() if name != field}
