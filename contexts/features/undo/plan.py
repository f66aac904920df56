"""Working out an undo, for its preview and for the undo itself. It writes nothing.

Facts are followed by their identity. All else in a change is merged in reverse into the item as it is now.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import groupby

from django.utils.translation import gettext as _

from accounts.errors import Invalid
from accounts.models import Actor
from contexts import grammar
from contexts.changes.models import Change, ChangeQuerySet
from contexts.changes.selectors.current import CurrentStates
from contexts.changes.selectors.history import edits_of
from contexts.core.access import Access
from contexts.core.kind import Edit, MergeConflict, State
from contexts.core.names import grammar_refusals
from contexts.features.undo import audience
from contexts.features.undo.facts import FactPlan
from contexts.features.undo.page_facts import PageFacts, with_facts
from contexts.features.undo.results import ItemPlan, Left
from contexts.features.undo.selectors import last_vouches
from contexts.kinds.pages.kind import PAGE, text_of
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.names import free_name
from contexts.kinds.pages.text import read

# Each may hold two long texts.
_RUNS_AT_ONCE = 20


@dataclass(frozen=True)
class _Run:
    """Changes of one item with nobody else's between them, newest first. They are undone in one merge."""

    changes: list[Change]
    # Those of them that changed more than facts.
    beyond_facts: list[Change]
    # Whether the owner has since made the item their own. A page's facts are vouched for one by one instead.
    is_vouched_for: bool


def plan_undo(
    access: Access, *, changes: ChangeQuerySet, identities: Sequence[str], voucher: Actor | None = None
) -> list[ItemPlan]:
    """What undoing the changes would do to these items, and to the pages that their facts have moved to."""
    concerned = changes.filter(identity__in=identities)
    facts = FactPlan(access.owner, changes, concerned, voucher)
    runs = _runs(access, concerned, facts)
    kinds = {identity: of_item[0].changes[0].kind for identity, of_item in runs.items()}
    kinds |= dict.fromkeys(facts.pages, PAGE.name)
    current = CurrentStates(access, kinds)
    plans = {identity: ItemPlan(current.edit(identity)) for identity in (*identities, *kinds) if current.has(identity)}
    texts = _RunEdits(runs)
    # Facts come second, because whether one may return depends on the tier that its page is left with.
    merged = {}
    for identity, plan in plans.items():
        with _all_or_nothing(plan, runs.get(identity, []), facts):
            current.require_source(plan.edit.source)
            merged[identity] = _without_runs(plan, texts.edits(identity, runs.get(identity, [])))
    facts.settle({one: plans[one].edit.kind.tier(state) for one, (state, _was_created) in merged.items() if state})
    for identity, (state, was_created) in merged.items():
        with _all_or_nothing(plans[identity], runs.get(identity, []), facts):
            _finish(access, plans[identity], state, runs.get(identity, []), facts, was_created=was_created)
    for kept in facts.kept:
        if kept.page in plans:
            plan = plans[kept.page]
            plan.left.append(Left(kept.change, plan.edit.item, kept.reason, kept.statement, kept.is_final))
    _find_names(access, plans, facts)
    return [plan for identity, plan in plans.items() if identity in runs or plan.changes_anything or plan.left]


def _runs(access: Access, concerned: ChangeQuerySet, facts: FactPlan) -> dict[str, list[_Run]]:
    chosen = concerned.defer("snapshot").in_bulk()
    history = Change.objects.applied().filter(owner=access.owner, identity__in={c.identity for c in chosen.values()})
    vouches = last_vouches(access, {change.identity for change in chosen.values() if change.kind != PAGE.name})
    runs = defaultdict(list)
    rows = history.order_by("identity", "-pk").values_list("identity", "pk")
    for (identity, is_chosen), group in groupby(rows, lambda row: (row[0], row[1] in chosen)):
        if is_chosen:
            run = [chosen[number] for _identity, number in group]
            beyond_facts = [one for one in run if not _is_only_facts(one, facts.lines[one.pk])]
            runs[identity].append(_Run(run, beyond_facts, vouches.get(identity, 0) > run[0].pk))
    return runs


def _is_only_facts(change: Change, fact_lines: set[str]) -> bool:
    if not fact_lines or change.before is None or change.before != change.after or change.moved_from:
        return False
    lines = {line for hunk in change.hunks for text in (hunk.removed, hunk.added) for line in text.splitlines()}
    return all(not line.strip() or grammar.is_fact_heading(line) for line in lines - fact_lines)


class _RunEdits:
    """Runs as whole edits. Each item's newest is read at the start, so that many small items cost two queries."""

    def __init__(self, runs: dict[str, list[_Run]]) -> None:
        self._edits = dict(zip(runs, _spans([of_item[0].changes for of_item in runs.values()]), strict=True))

    def edits(self, identity: str, runs: Sequence[_Run]) -> Iterator[tuple[_Run, Edit]]:
        """The runs that need a merge, each as one edit."""
        if runs:
            yield runs[0], self._edits[identity]
        later = [run for run in runs[1:] if run.beyond_facts]
        for start in range(0, len(later), _RUNS_AT_ONCE):
            some = later[start : start + _RUNS_AT_ONCE]
            yield from zip(some, _spans([run.changes for run in some]), strict=True)


def _spans(runs: Sequence[Sequence[Change]]) -> list[Edit]:
    ends = Change.objects.in_bulk({change.pk for run in runs for change in (run[0], run[-1])})
    edits = dict(zip(ends, edits_of(list(ends.values())), strict=True))
    return [replace(edits[run[0].pk], before=edits[run[-1].pk].before) for run in runs]


@contextmanager
def _all_or_nothing(plan: ItemPlan, runs: Sequence[_Run], facts: FactPlan) -> Iterator[None]:
    """After a refusal the item stays as it is, and every change to it is named."""
    try:
        yield
    except (MergeConflict, Invalid) as error:
        changes = {change.pk for run in runs for change in run.changes}
        changes |= facts.pages.get(plan.edit.identity, PageFacts()).changes
        plan.left = [Left(number, plan.edit.item, error.message) for number in sorted(changes, reverse=True)]


def _without_runs(plan: ItemPlan, spans: Iterable[tuple[_Run, Edit]]) -> tuple[State | None, bool]:
    """Also says whether the item's creation is undone."""
    state, was_created = plan.edit.before, False
    for run, span in spans:
        state = _without_run(run, span, state, plan)
        was_created = span.before is None and not any(one.change == run.changes[-1].pk for one in plan.left)
    return state, was_created


def _finish(
    access: Access, plan: ItemPlan, state: State | None, runs: Sequence[_Run], facts: FactPlan, *, was_created: bool
) -> None:
    edit, page_facts = plan.edit, facts.pages.get(plan.edit.identity, PageFacts())
    if edit.kind is PAGE:
        if state and edit.before and audience.is_wider(PAGE, state, than=edit.before) and _lacks_any(state, page_facts):
            state = audience.with_tier_of(PAGE, state, edit.before)
            plan.left.append(Left(runs[-1].changes[-1].pk, edit.item, audience.stays_narrow(), is_final=True))
        state = _with_facts(access, plan, state, page_facts, was_created=was_created)
    plan.edit = _moved_back(replace(edit, after=state), runs)


def _lacks_any(state: State, facts: PageFacts) -> bool:
    """Whether the page keeps a current fact that this earlier text did not have."""
    staying = [version for version, returned_by in facts.wanted.values() if not returned_by and not version.is_past]
    document = read(text_of(state))
    texts = grammar.fact_texts(document, document.facts_by_id.keys())
    return any(texts.get(version.short_id) != version.text for version in staying)


def _without_run(run: _Run, span: Edit, state: State | None, plan: ItemPlan) -> State | None:
    if state == span.after:
        if span.before is None and run.is_vouched_for:
            plan.left.append(Left(run.changes[-1].pk, plan.edit.item, _("You have vouched for it."), is_final=True))
            return state
        return span.before
    if not run.beyond_facts:
        return state
    # A run that ends in a deletion, on an item that has been restored since, says nothing as a whole.
    if span.after is not None:
        with suppress(MergeConflict):
            return _shown_to_no_more(plan, run.beyond_facts[0], span, state)
    for start in range(0, len(run.beyond_facts), _RUNS_AT_ONCE):
        some = run.beyond_facts[start : start + _RUNS_AT_ONCE]
        for change, step in zip(some, _spans([[change] for change in some]), strict=True):
            try:
                state = _shown_to_no_more(plan, change, step, state)
            except MergeConflict as conflict:
                plan.left.append(Left(change.pk, plan.edit.item, conflict.message))
    return state


def _shown_to_no_more(plan: ItemPlan, change: Change, edit: Edit, state: State | None) -> State | None:
    """The state without the edit. It gets its wider tier back only if that audience has seen all of it."""
    kind, result, seen = edit.kind, _without(edit, state), (state, edit.before)
    if result is None or state is None or not audience.shows_more(kind, result, than=seen):
        return result
    if audience.is_wider(kind, result, than=state):
        result = audience.with_tier_of(kind, result, state)
        if not audience.shows_more(kind, result, than=seen):
            plan.left.append(Left(change.pk, plan.edit.item, audience.stays_narrow(), is_final=True))
            return result
    raise MergeConflict(audience.would_show_more())


def _without(edit: Edit, state: State | None) -> State | None:
    before, after = edit.before, edit.after
    if state == after:
        return before
    if after is None:
        return state
    if state is None and (before is not None or edit.kind is PAGE):
        raise MergeConflict(_("It is in the trash, and the change returns if it is restored."))
    if before is None and state is not None:
        # Others have since written in the item that this edit made. It stays, with only their words.
        before = edit.kind.empty
    if edit.kind is PAGE and None not in (before, after, state):
        before, after = _without_facts(before), _without_facts(after)
    return edit.kind.merge(base=after, ours=state, theirs=before)


def _without_facts(state: State | None) -> State:
    text = (state or {})["markdown"]
    text = grammar.replace_facts(text, dict.fromkeys(read(text).facts_by_id, ""))
    return {**(state or {}), "markdown": grammar.without_empty_fact_sections(text)}


def _with_facts(
    access: Access, plan: ItemPlan, state: State | None, facts: PageFacts, *, was_created: bool
) -> State | None:
    if state is None and (plan.edit.before is None or not facts.wanted):
        reason = _("Its page is in the trash.")
        plan.left += [Left(n, plan.edit.item, reason, one.statement) for one, n in facts.wanted.values() if n]
        return None
    with grammar_refusals():
        text, crowded_out = with_facts(access.owner, (state or {}).get("markdown", ""), facts)
    reason = _("Another fact has taken its id or its key, so it is not put back.")
    plan.left += [Left(change, plan.edit.item, reason, version.statement) for version, change in crowded_out]
    read(text)
    return None if was_created and not text.strip() else {**(state or {}), "markdown": text}


def _moved_back(edit: Edit, runs: Sequence[_Run]) -> Edit:
    moves = [change for run in runs for change in run.changes if change.moved_from]
    if not moves or edit.before is None or edit.after is None or moves[0].item != edit.item:
        return edit
    name = moves[-1].moved_from
    return edit if name == edit.item else replace(edit, item=name, source=name.partition("/")[0], moved_from=edit.item)


def _find_names(access: Access, plans: dict[str, ItemPlan], facts: FactPlan) -> None:
    """A page that comes back may find another under its name. It then gets a numbered one, or only its facts return."""
    pages = [plan for plan in plans.values() if plan.edit.kind is PAGE]
    returning = [plan for plan in pages if plan.edit.after and (plan.edit.before is None or plan.edit.moved_from)]
    if not returning:
        return
    leaving = [plan.edit.identity for plan in pages if plan.edit.after is None]
    holders = Page.objects.filter(owner=access.owner, public_id__in=[plan.edit.item for plan in returning])
    taken = {
        page.public_id: plans.get(page.identity) or ItemPlan(PAGE.unchanged(page))
        for page in holders.exclude(identity__in=leaving)
    }
    for plan in returning:
        holder = taken.get(plan.edit.item)
        if holder and _can_join(plan.edit, holder.edit):
            plans[holder.edit.identity] = holder
            returned = PageFacts(facts.pages[plan.edit.identity].wanted)
            joined = _with_facts(access, holder, holder.edit.after, returned, was_created=False)
            holder.edit, plan.edit = replace(holder.edit, after=joined), replace(plan.edit, after=None)
            continue
        if holder:
            plan.edit = replace(plan.edit, item=free_name(access.owner, plan.edit.item, taken=taken))
        taken[plan.edit.item] = plan


def _can_join(returning: Edit, holder: Edit) -> bool:
    """Whether the page is nothing but facts, and nobody more would see them on the other."""
    if returning.before is not None or returning.after is None or holder.after is None:
        return False
    is_only_facts = not _without_facts(returning.after)["markdown"].strip()
    return is_only_facts and PAGE.tier(holder.after) >= PAGE.tier(returning.after)
