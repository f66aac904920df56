"""Reading suggestions, each merged into its item as that is now."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.errors import NotFound
from contexts.changes.models import Change, Suggestion
from contexts.changes.selectors.current import CurrentStates
from contexts.core.access import Access
from contexts.core.kind import Edit, MergeConflict


@dataclass(frozen=True)
class Proposal:
    """One suggested change. `edit` leads from the item as it is now; after a clash, it is the edit as suggested."""

    change: Change
    edit: Edit
    now: Edit  # the item as it is, as an edit that changes nothing
    clash: str = ""

    @property
    def version(self) -> str:
        """Names the state from which the owner starts to edit."""
        return "" if self.now.before is None else self.edit.kind.version(self.now.before)

    @property
    def text(self) -> str | None:
        """The text to offer for editing, if the kind has one. After a clash it is the owner's own."""
        state = (self.now.after if self.clash else None) or self.edit.after
        field = self.edit.kind.text_field
        return str(state[field]) if state and field else None

    @property
    def path(self) -> str:
        return "" if self.now.before is None else self.edit.kind.path(self.edit.item)

    @property
    def current_text(self) -> str:
        return str((self.now.before or {}).get(self.edit.kind.text_field or "", ""))


@dataclass(frozen=True)
class Review:
    suggestion: Suggestion
    proposals: list[Proposal]

    @property
    def has_clash(self) -> bool:
        return any(proposal.clash for proposal in self.proposals)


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
    present = CurrentStates(access, changes)
    return [
        Review(one, [_proposal(one, change, present) for change in changes if change.suggestion_id == one.pk])
        for one in found
    ]


def _proposal(suggestion: Suggestion, change: Change, present: CurrentStates) -> Proposal:
    edit, state = change.edit, present.state(change)
    now = replace(edit, before=state, after=state)
    if suggestion.status != Suggestion.Status.PENDING:
        return Proposal(change, edit, now)
    base = edit.before
    if base is None and change.action == "remember" and present.was_written_after(change):
        # Each fact suggested for a page that does not exist would make it. All but the first join it.
        base = edit.kind.empty
    try:
        present.require_source(change)
        return Proposal(change, replace(now, after=edit.kind.merge(base=base, ours=state, theirs=edit.after)), now)
    except MergeConflict as clash:
        return Proposal(change, edit, now, clash.message)
