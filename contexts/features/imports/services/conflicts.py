"""Marks the imported facts that may conflict with others, and carries out what the owner chose about each."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from contexts.core.access import Access
from contexts.features.contradictions import Claim, KnownClaims, claims_in
from contexts.features.imports.deduplication import save_rows
from contexts.features.imports.models import Import, ImportItem
from contexts.kinds.pages.deduplication import subject_of
from contexts.kinds.pages.services.fact_edits import FactEdits
from contexts.kinds.pages.text import today
from contexts.kinds.pages.visibility import visible_facts

Outcome, Resolution = ImportItem.Outcome, ImportItem.Resolution

# A résumé says itself which jobs have ended, so its current ones do not conflict with each other.
_RESUME_SOURCE = "career"
_OTHER_SIDE = ("conflict_with", "conflict_row")


def mark_conflicts(job: Import) -> None:
    """Each fact is set against the one before it in the upload or, failing that, the account's latest."""
    if job.is_vault:
        return
    facts = job.rows.filter(kind=ImportItem.Kind.FACT)
    # After the owner says who they are, this runs again. An answer holds if its question is still the same.
    asked = facts.filter(ImportItem.HAS_CONFLICT)
    answers = {tuple(pair): answer for answer, *pair in asked.values_list("resolution", "pk", *_OTHER_SIDE)}
    asked.update(conflict_with="", conflict_row=None, resolution=Resolution.KEEP_BOTH)
    rows = [row for row in facts.filter(outcome=Outcome.WAITING) if not row.content.get("ended")]
    if not rows:
        return
    access = Access.of_owner(job.owner)
    changed = list(_untick_ended(access, rows))
    known = KnownClaims(visible_facts(access, include_expired=False))
    earlier: dict[tuple[str, ...], tuple[Claim, ImportItem]] = {}
    for row in sorted(rows, key=lambda row: _since(job, row)):
        if row.outcome != Outcome.WAITING:
            continue
        subject = subject_of(job.owner, row.content["entity"])
        claims = {(subject, *claim.matter): claim for claim in claims_in(row.title, key=row.content["key"])}
        for matter, claim in claims.items():
            other_claim, other = earlier.get(matter, (None, None))
            if other and other_claim and other.source != _RESUME_SOURCE and claim.disagrees_with(other_claim):
                row.conflict_row = other
            elif fact := next(known.against(subject, claim), None):
                row.conflict_with, row.content["conflict_claim"] = fact.public_id, fact.claim
            else:
                continue
            row.resolution = answers.get((row.pk, row.conflict_with, row.conflict_row_id), Resolution.KEEP_BOTH)
            changed.append(row)
            break
        earlier |= {matter: (claim, row) for matter, claim in claims.items()}
    save_rows(changed, *_OTHER_SIDE, "resolution", "content", "outcome", "is_doubtful", "remark")


def end_imported_facts(job: Import) -> None:
    """Before anything is stored: a fact of the upload that the owner said has ended gets its `ended`."""
    if job.is_vault:
        return
    access = Access.of_owner(job.owner)
    waiting = job.rows.filter(outcome=Outcome.WAITING, kind=ImportItem.Kind.FACT)
    for row in waiting.exclude(resolution=Resolution.KEEP_BOTH).select_related("conflict_row"):
        other = row.conflict_row
        if other and other.outcome == Outcome.WAITING:
            older, newer = (other, row) if row.resolution == Resolution.REPLACE else (row, other)
            _end(job, older, on=_since(job, newer))
        elif row.resolution == Resolution.AS_PAST:
            fact = visible_facts(access).filter(public_id=row.conflict_with).first()
            _end(job, row, on=fact.since if fact else today(job.owner))


def end_known_facts(access: Access, rows: Sequence[ImportItem], *, action: str) -> None:
    """Call it in the transaction that stores these rows. A fact that has changed since the preview is left alone."""
    replacing = {row.conflict_with: row for row in rows if row.resolution == Resolution.REPLACE and row.conflict_with}
    if not replacing:
        return
    edits = FactEdits(access)
    for fact in visible_facts(access).filter(public_id__in=replacing):
        row = replacing[fact.public_id]
        if fact.claim == row.content.get("conflict_claim"):
            edits.end(fact, on=max(row.content.get("since") or today(access.owner), fact.since))
    if not edits.is_empty:
        edits.commit(action=action)


def _untick_ended(access: Access, rows: list[ImportItem]) -> Iterator[ImportItem]:
    """An old export must not bring back a fact that has ended since."""
    past = visible_facts(access, include_past=True).exclude(ended="").order_by("ended")
    endings = dict(past.values_list("claim", "ended"))
    for row in rows:
        if (ended := endings.get(row.fingerprint)) and (row.content["since"] or "") < ended:
            row.outcome, row.is_doubtful = Outcome.UNTICKED, True
            row.remark = _("You have this as a past fact, which ended in %(date)s.") % {"date": ended}
            yield row


def _end(job: Import, row: ImportItem, *, on: str) -> None:
    row.content["ended"] = max(on, row.content["since"] or "")
    job.rows.filter(pk=row.pk).update(content=row.content)


def _since(job: Import, row: ImportItem) -> str:
    return str(row.content["since"] or today(job.owner))
