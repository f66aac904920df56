"""Accepting and rejecting suggestions. A conflict is shown, never overwritten."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Conflict, Refusal
from accounts.quotas import lock_account
from contexts.changes.form_versions import GONE, FormVersion
from contexts.changes.models import Change, Suggestion
from contexts.changes.selectors.history import edit_of
from contexts.changes.selectors.suggestions import Proposal, get_suggestion, reviews, suggestions, waiting
from contexts.changes.services.commit import commit
from contexts.changes.signals import acceptance_changed
from contexts.core.access import Access
from contexts.core.kind import Edit, MergeConflict, State

ACCEPT, ACCEPT_EDITED = "accept", "accept_edited"


@dataclass(frozen=True)
class Revision:
    """The owner's own wording for one proposal, and the `Proposal.version` that they were looking at.

    For a kind that has no text, it is their decision that the suggestion wins a conflict.
    """

    text: str
    version: FormVersion


def accept(access: Access, *, id: str, revisions: Mapping[int, Revision] | None = None) -> None:
    """Apply the suggestion whole. `revisions` are by the id of the change that each rewords."""
    lock_account(access.owner)
    suggestion = get_suggestion(access, id=id)
    if suggestion.status != Suggestion.Status.PENDING:
        raise Conflict(_("This suggestion has been decided already."))
    (review,) = reviews(access, [suggestion])
    edits = [_edit(access, proposal, (revisions or {}).get(proposal.change.pk)) for proposal in review.proposals]
    for edit in edits:
        if edit.before is None and edit.kind.model.objects.filter(owner=access.owner, public_id=edit.item).exists():
            raise MergeConflict(_("Something else has taken this name."))
    if edits == [proposal.edit for proposal in review.proposals] and not review.has_conflict:
        # The words are the agent's, so its name goes on them and undoing it takes them back.
        commit(Access.of_owner(access.owner, actor=suggestion.actor), edits, action=ACCEPT)
        acceptance_changed.send(Suggestion, owner=access.owner, suggestion=suggestion, is_accepted=True)
    else:
        commit(access, edits, action=ACCEPT_EDITED)
    for proposal in review.proposals:
        if proposal.now.identity != proposal.change.identity:
            # It suggested a new item, and joined one that was made meanwhile. Erasing that one must find it.
            suggestion.changes.filter(pk=proposal.change.pk).update(identity=proposal.now.identity)
    accepted = waiting(access).filter(pk=suggestion.pk)
    accepted.update(status=Suggestion.Status.ACCEPTED, decided_at=timezone.now())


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


def reopen_suggestions(access: Access, *, ids: Iterable[str]) -> None:
    """Put them back in the inbox. The caller then undoes the changes of those that were accepted."""
    decided = suggestions(access).filter(public_id__in=ids, changes__isnull=False)
    for suggestion in decided.filter(status=Suggestion.Status.ACCEPTED).distinct():
        acceptance_changed.send(Suggestion, owner=access.owner, suggestion=suggestion, is_accepted=False)
    decided.update(status=Suggestion.Status.PENDING, decided_at=None)


def text_to_save(access: Access, proposal: Proposal, revision: Revision) -> str:
    """What accepting again would save, after the item changed under the owner's hands."""
    try:
        return str(_revised(access, proposal, revision)[str(proposal.edit.kind.text_field)])
    except Refusal:
        return revision.text


def _edit(access: Access, proposal: Proposal, revision: Revision | None) -> Edit:
    edit, now, text = proposal.edit, proposal.now, proposal.text
    if revision is None:
        if proposal.conflict:
            raise MergeConflict(proposal.conflict)
        # `with_text` holds the merged text to the limits.
        return (
            edit if edit.after is None or text is None else replace(edit, after=edit.kind.with_text(edit.after, text))
        )
    if proposal.version != revision.version.base and (proposal.version or GONE) != revision.version.seen:
        raise Conflict(
            _("“%(item)s” changed while you were editing. Your text is kept: compare it, then accept again.")
            % {"item": edit.item}
        )
    if text is None:
        return replace(now, after=_suggestion_wins(proposal) if proposal.conflict else edit.after)
    return replace(now, after=_revised(access, proposal, revision))


def _revised(access: Access, proposal: Proposal, revision: Revision) -> State:
    """The typed text, with whatever was changed elsewhere in the item since its editor opened."""
    kind, now = proposal.edit.kind, proposal.now
    state = (now.after if proposal.conflict else None) or proposal.edit.after or {}
    typed = kind.with_text(state, _with_line_endings_of(proposal.text or "", revision.text))
    if now.before is None or proposal.version == revision.version.base:
        return typed
    base = _state_at(access, now, revision.version.base) if revision.version.base else kind.empty
    return typed if base is None else kind.merge_states(base=base, ours=now.before, theirs=typed, theirs_wins=True)


def _suggestion_wins(proposal: Proposal) -> State | None:
    edit, now = proposal.edit, proposal.now.before
    if edit.before is None or edit.after is None or now is None:
        return edit.after
    return edit.kind.merge_states(base=edit.before, ours=now, theirs=edit.after, theirs_wins=True)


def _state_at(access: Access, item: Edit, version: str) -> State | None:
    change = Change.objects.applied().filter(owner=access.owner, identity=item.identity, version=version).last()
    return edit_of(change).after if change else None


def _with_line_endings_of(original: str, typed: str) -> str:
    """A browser sends every line break as CRLF, whatever it was given."""
    if typed.splitlines() == original.splitlines():
        return original
    return typed if "\r\n" in original else typed.replace("\r\n", "\n")
