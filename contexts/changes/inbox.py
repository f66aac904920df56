"""Deciding on suggestions. Each is merged into its item as that is now; a clash is shown, never overwritten."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Conflict, NotFound, Refusal
from accounts.quotas import lock_account
from contexts.access import Access
from contexts.changes.commit import commit
from contexts.changes.current import Present
from contexts.changes.models import Change, Suggestion
from contexts.kinds import Clash, Edit

ACCEPT, ACCEPT_EDITED = "accept", "accept_edited"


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


@dataclass(frozen=True)
class Revision:
    """The owner's own wording for one proposal, and the `Proposal.version` that they were looking at."""

    text: str
    version: str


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
    present = Present(access, changes)
    return [
        Review(one, [_proposal(one, change, present) for change in changes if change.suggestion_id == one.pk])
        for one in found
    ]


def accept(access: Access, *, id: str, revisions: Mapping[int, Revision] | None = None) -> None:
    """Apply the suggestion whole. `revisions` are by the id of the change that each rewords."""
    lock_account(access.owner)
    suggestion = get_suggestion(access, id=id)
    if suggestion.status != Suggestion.Status.PENDING:
        raise Conflict(_("This suggestion has been decided already."))
    (review,) = reviews(access, [suggestion])
    edits = [_edit(proposal, (revisions or {}).get(proposal.change.pk)) for proposal in review.proposals]
    if edits == [proposal.edit for proposal in review.proposals] and not review.has_clash:
        # The words are the agent's, so its name goes on them and undoing it takes them back.
        commit(Access.of_owner(access.owner, actor=suggestion.actor), edits, action=ACCEPT)
    else:
        commit(access, edits, action=ACCEPT_EDITED)
    waiting(access).filter(pk=suggestion.pk).update(status=Suggestion.Status.ACCEPTED, decided_at=timezone.now())


def accept_all(access: Access, *, ids: Iterable[str]) -> tuple[int, list[str]]:
    """Accept each that can be, oldest first. Gives how many were, and the reason for each of the rest."""
    lock_account(access.owner)
    accepted, reasons = 0, []
    for public_id in waiting(access).filter(public_id__in=ids).order_by("pk").values_list("public_id", flat=True):
        try:
            with transaction.atomic():
                accept(access, id=public_id)
            accepted += 1
        except Refusal as refusal:
            reasons.append(refusal.message)
    return accepted, reasons


def reject_all(access: Access, *, ids: Iterable[str]) -> int:
    lock_account(access.owner)
    chosen = waiting(access).filter(public_id__in=ids)
    return chosen.update(status=Suggestion.Status.REJECTED, decided_at=timezone.now())


def reconsider(access: Access, *, id: str) -> None:
    """Put a rejected suggestion back in the inbox, while its text is still kept."""
    lock_account(access.owner)
    rejected = suggestions(access).filter(public_id=id, status=Suggestion.Status.REJECTED, changes__isnull=False)
    if not rejected.update(status=Suggestion.Status.PENDING, decided_at=None):
        raise Conflict(_("Only a rejected suggestion whose text is still kept can go back to the inbox."))


def _proposal(suggestion: Suggestion, change: Change, present: Present) -> Proposal:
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
    except Clash as clash:
        return Proposal(change, edit, now, clash.message)


def _edit(proposal: Proposal, revision: Revision | None) -> Edit:
    text, edit = proposal.text, proposal.edit
    if revision is None or text is None:
        if proposal.clash:
            raise Clash(proposal.clash)
    elif revision.version != proposal.version:
        raise Conflict(
            _("“%(item)s” changed while you were editing. Your text is kept: compare it, then accept again.")
            % {"item": edit.item}
        )
    else:
        text = _with_line_endings_of(text, revision.text)
    state = (proposal.now.after if proposal.clash else None) or edit.after
    if state is not None and text is not None:
        state = edit.kind.with_text(state, text)
    return replace(proposal.now, after=state)


def _with_line_endings_of(original: str, typed: str) -> str:
    """A browser sends every line break as CRLF, whatever it was given."""
    if typed.splitlines() == original.splitlines():
        return original
    return typed if "\r\n" in original else typed.replace("\r\n", "\n")
