"""Keeping an undo from showing words to people who could not see them before."""

from collections.abc import Collection
from typing import Any

from django.utils.translation import gettext as _

from contexts import grammar
from contexts.changes.models import Change
from contexts.changes.selectors.history import edits_of
from contexts.core.access import Tier
from contexts.core.kind import Kind, State
from contexts.core.names import grammar_refusals
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.text import read_head

# Each holds two long texts.
_CHANGES_AT_ONCE = 50


def would_show_more() -> str:
    return _("Undoing it would show words to people who could not see them before.")


def stays_narrow() -> str:
    return _("It is not shared again, as that would show newer words to people who could not see them before.")


def shows_more(kind: Kind[Any], state: State | None, *, than: Collection[State | None]) -> bool:
    """Whether the state shows anything that none of the others showed to all of its audience."""
    if state is None or state in than or (tier := kind.tier(state)) == Tier.PRIVATE:
        return False
    seen = [_shown(kind, other) for other in than if other is not None and kind.tier(other) <= tier]
    return bool(_shown(kind, state).difference(*seen))


def is_wider(kind: Kind[Any], state: State, *, than: State) -> bool:
    return kind.tier(state) < kind.tier(than)


def with_tier_of(kind: Kind[Any], state: State, other: State) -> State:
    tier = kind.tier(other).slug
    if kind is not PAGE:
        return {**state, "tier": tier}
    with grammar_refusals():
        return {**state, "markdown": grammar.set_field(state["markdown"], "visibility", tier)}


def tiers_before(numbers: Collection[int]) -> dict[int, Tier]:
    """The tier that each of these changes found its item in."""
    ordered, tiers = sorted(numbers), {}
    for start in range(0, len(ordered), _CHANGES_AT_ONCE):
        changes = list(Change.objects.filter(pk__in=ordered[start : start + _CHANGES_AT_ONCE]))
        for change, edit in zip(changes, edits_of(changes), strict=True):
            tiers[change.pk] = Tier.PRIVATE if edit.before is None else edit.kind.tier(edit.before)
    return tiers


def _shown(kind: Kind[Any], state: State) -> set[str]:
    """The parts that readers below the private tier get."""
    if kind is not PAGE:
        return {f"{key}: {value}" for key, value in state.items()}
    text = state["markdown"]
    lines = grammar.cleaned(text, is_expired=lambda _fact: False).splitlines()
    parts = {read_head(text).title, *state.get("attached", ()), *lines}
    return {part for part in parts if part.strip() and not grammar.is_fact_heading(part)}
