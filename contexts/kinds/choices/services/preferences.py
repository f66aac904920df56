"""What the owner does on the preferences page."""

from django.db.models import QuerySet
from django.utils import timezone

from accounts.quotas import lock_account
from contexts.changes.services.commit import commit
from contexts.core.access import Access, Tier
from contexts.core.arguments import require_text
from contexts.core.kind import Edit
from contexts.kinds.choices.deduplication import same_label
from contexts.kinds.choices.kind import ChoiceKind
from contexts.kinds.choices.models import Choice, Thresholds
from contexts.kinds.choices.state import Answer, ChoiceState
from contexts.kinds.choices.visibility import get_choice, visible_choices


def change_answer(access: Access, *, id: str, choice: str, note: str = "") -> None:
    require_text(choice, name="choice")
    require_text(note, name="note", may_be_blank=True)
    row = _locked(access, id)
    label = row.state.label_for(choice)
    answer = Answer(choice=label or choice, own_words=label is None, note=note, at=timezone.now(), relayed_by=None)
    commit(access, edits_to(access, row, row.state.but(answer=answer)), action="change_choice")


def forget_choice(access: Access, *, id: str) -> None:
    commit(access, edits_to(access, _locked(access, id), None), action="forget_choice")


def set_rules(access: Access, *, id: str, always_ask: bool, tier: Tier) -> None:
    """Being asked goes for the learned wordings too. Each keeps its own tier."""
    row = _locked(access, id)
    edits = [_edit(row, row.state.but(always_ask=always_ask, tier=tier.slug))]
    if always_ask != row.state.always_ask:
        edits += [_edit(other, other.state.but(always_ask=always_ask)) for other in learned_wordings(access, row)]
    commit(access, edits, action="change_choice", within_quota=False)


def set_thresholds(access: Access, *, answer_from: float, related_from: float, most_related: int) -> None:
    access.require_owner()
    values = {"answer_from": answer_from, "related_from": related_from, "most_related": most_related}
    Thresholds.objects.update_or_create(owner=access.owner, defaults=values)


def learned_wordings(access: Access, row: Choice) -> QuerySet[Choice]:
    return visible_choices(access).filter(repeats=row.public_id, source=row.source)


def edits_to(access: Access, row: Choice, after: ChoiceState | None, *, kind: ChoiceKind | None = None) -> list[Edit]:
    """When an answer goes, so do its learned wordings.

    They do not take the new answer, because one of them may be a different question that once had the same one.
    """
    if after is not None and same_label(after.answer.choice, row.state.answer.choice):
        return [_edit(row, after, kind)]
    dropped = [
        _edit(other, None)
        for other in learned_wordings(access, row)
        if access.is_owner or (other.state.answer.relayed_by is not None and not other.state.always_ask)
    ]
    return [_edit(row, after and after.but(repeats=""), kind), *dropped]


def _locked(access: Access, id: str) -> Choice:
    access.require_owner()
    lock_account(access.owner)
    return get_choice(access, id)


def _edit(row: Choice, after: ChoiceState | None, kind: ChoiceKind | None = None) -> Edit:
    return Edit(kind or ChoiceKind(), row.public_id, row.source, row.stored, after.as_state() if after else None)
