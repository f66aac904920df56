"""Reading suggestions, each merged into its item as that is now."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.errors import Invalid, NotFound
from contexts.changes.models import Change, Suggestion
from contexts.changes.selectors.current import CurrentStates
from contexts.changes.selectors.history import edits_of
from contexts.changes.signals import merging_suggestion
from contexts.core.access import Access
from contexts.core.kind import Edit, MergeConflict

# These add to a page, and make it only if there is none.
_ADDING = ("remember", "add_timeline_entry")


@dataclass(frozen=True)
class Proposal:
    """One suggested change. `edit` leads from the item as it is now; after a conflict, it is the edit as suggested."""

    change: Change
    edit: Edit
    now: Edit  # the item as it is, as an edit that changes nothing
    conflict: str = ""

    @property
    def version(self) -> str:
        """Names the state from which the owner starts to edit."""
        return "" if self.now.before is None else self.edit.kind.version(self.now.before)

    @property
    def text(self) -> str | None:
        """The text to offer for editing, if the kind has one. After a conflict it is the owner's own."""
        state = (self.now.after if self.conflict else None) or self.edit.after
        field = self.edit.kind.text_field
        return str(state[field]) if state and field else None

    @property
    def path(self) -> str:
        return "" if self.now.before is None else self.edit.kind.path(self.edit.item)

    @property
    def current_description(self) -> str:
        return "" if self.now.before is None else self.edit.kind.describe(self.now.before)

    @property
    def current_text(self) -> str:
        return str((self.now.before or {}).get(self.edit.kind.text_field or "", ""))


@dataclass(frozen=True)
class Review:
    suggestion: Suggestion
    proposals: list[Proposal]

    @property
    def has_text(self) -> bool:
        return any(proposal.text is not None for proposal in self.proposals)

    @property
    def has_conflict(self) -> bool:
        return any(proposal.conflict for proposal in self.proposals)


def suggestions(access: Access) -> QuerySet[Suggestion]:
    access.require_owner()
    return Suggestion.objects.filter(owner=access.owner).select_related("actor")


def waiting(access: Access) -> QuerySet[Suggestion]:
    return suggestions(access).filter(status=Suggestion.Status.PENDING)


def get_suggestion(access: Access, *, id: str) -> Suggestion:
    found = suggestions(access).filter(public_id=id).first()
    if found is None:
        raise NotFound(_("There is no such suggestion."))
    return found


def reviews(access: Access, found: Sequence[Suggestion]) -> list[Review]:
    changes = list(Change.objects.filter(owner=access.owner, suggestion__in=found).order_by("pk"))
    # A suggested new item may find that something has taken its name.
    new_names = {change.identity: change.item for change in changes if change.before is None}
    current = CurrentStates(access, {change.identity: change.kind for change in changes}, names=new_names)
    suggested = list(zip(changes, edits_of(changes), strict=True))
    return [
        Review(one, [_proposal(access, one, *pair, current) for pair in suggested if pair[0].suggestion_id == one.pk])
        for one in found
    ]


def _proposal(access: Access, suggestion: Suggestion, change: Change, edit: Edit, current: CurrentStates) -> Proposal:
    now = current.edit(change.identity) if current.has(change.identity) else replace(edit, before=None, after=None)
    edit = replace(edit, item=now.item, source=now.source)
    if suggestion.status != Suggestion.Status.PENDING:
        return Proposal(change, edit, now)
    base = edit.before
    if (
        base is None
        and now.before
        and change.action in _ADDING
        and current.was_written_after(change.identity, change.at)
    ):
        # Each fact or event suggested for a page that does not exist would make it. All but the first join it.
        base = edit.kind.empty
    try:
        current.require_source(now.source)
        return Proposal(change, _merged(access, change, replace(edit, before=base), now), now)
    except (MergeConflict, Invalid) as conflict:
        return Proposal(change, edit, now, conflict.message)


def _merged(access: Access, change: Change, suggested: Edit, now: Edit) -> Edit:
    answers = merging_suggestion.send(Change, owner=access.owner, change=change, suggested=suggested, now=now)
    for _receiver, answer in answers:
        if isinstance(answer, Edit):
            return answer
    return replace(now, after=now.kind.merge(base=suggested.before, ours=now.before, theirs=suggested.after))
