"""Accepting and rejecting suggestions. A conflict is shown, never overwritten."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Conflict, Refusal
from accounts.quotas import lock_account
from contexts.changes.models import Suggestion
from contexts.changes.selectors.suggestions import Proposal, get_suggestion, reviews, suggestions, waiting
from contexts.changes.services.commit import commit
from contexts.core.access import Access
from contexts.core.kind import Edit, MergeConflict

ACCEPT, ACCEPT_EDITED = "accept", "accept_edited"


@dataclass(frozen=True)
class Revision:
    """The owner's own wording for one proposal, and the `Proposal.version` that they were looking at."""

    text: str
    version: str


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


def _edit(proposal: Proposal, revision: Revision | None) -> Edit:
    text, edit = proposal.text, proposal.edit
    if revision is None or text is None:
        if proposal.clash:
            raise MergeConflict(proposal.clash)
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
