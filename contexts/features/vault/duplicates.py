"""Finds what an account already holds of an exported item, under another id or on another page."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Q, QuerySet

from contexts import grammar
from contexts.changes.models import Change
from contexts.core.access import Access
from contexts.features.contradictions import KnownClaims, claims_in
from contexts.features.vault.reader import StoredItem
from contexts.grammar.timeline import replace_entry
from contexts.kinds.choices.models import Choice, wording_key
from contexts.kinds.choices.state import ChoiceState
from contexts.kinds.notes.models import Note
from contexts.kinds.notes.state import NoteState
from contexts.kinds.pages.deduplication import claim_and_slot, subject_of
from contexts.kinds.pages.models import Fact, FactVersion, TimelineEntry
from contexts.kinds.pages.text import read, today
from contexts.kinds.pages.visibility import visible_facts, visible_pages
from contexts.search.analysis import key_of


@dataclass
class Overlap:
    """The records of an exported page that must not arrive with it, by their short ids."""

    known_facts: list[str] = field(default_factory=list)
    known_entries: list[str] = field(default_factory=list)
    # Each with the account's fact that has the same key and another value, or that may disagree with it.
    conflicts: dict[str, Fact] = field(default_factory=dict)
    # Past in the export, and current in the account.
    ended: list[str] = field(default_factory=list)
    # Forgotten or reworded in the account.
    forgotten: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.known_facts) + len(self.known_entries) + len(self.asked)

    @property
    def asked(self) -> list[str]:
        return [*self.conflicts, *self.ended, *self.forgotten]

    def removed_from(self, markdown: str) -> str:
        for id in [*self.known_facts, *self.asked]:
            markdown = grammar.remove_fact(markdown, id)
        # Last first, because equal entries are numbered by their order.
        for id in reversed(self.known_entries):
            markdown = replace_entry(markdown, id, "")
        return markdown

    def covers(self, document: grammar.Document) -> bool:
        """Whether nothing would be left of the page."""
        records = len(document.facts_by_id) + len(document.timeline)
        return 0 < len(self) == records and not has_prose(document)


def has_prose(document: grammar.Document) -> bool:
    return bool(document.sections or document.comments or document.files)


def claims_before_import(access: Access) -> KnownClaims:
    return KnownClaims(visible_facts(access, include_expired=False).exclude(_is_new(access, "")))


def overlap_of(access: Access, found: StoredItem, known: KnownClaims, *, ignoring: str = "") -> Overlap:
    """`ignoring` is a page of the account that the exported one is about to replace."""
    document = read(found.state["markdown"])
    overlap = _overlap_of_facts(access, found, known, ignoring) if document.facts_by_id else Overlap()
    if document.timeline:
        entries = access.visible(TimelineEntry.objects.filter(tier__lte=found.kind.tier(found.state)))
        held = set(entries.exclude(_is_new(access, ignoring)).values_list("date", "title", "detail"))
        overlap.known_entries = [one.id for one in document.timeline if (one.date, one.title, one.detail) in held]
    return overlap


def _overlap_of_facts(access: Access, found: StoredItem, known: KnownClaims, ignoring: str) -> Overlap:
    document, tier = read(found.state["markdown"]), found.kind.tier(found.state)
    hashes = {id: claim_and_slot(access.owner, fact) for id, fact in document.facts_by_id.items()}
    claims, slots = {claim for claim, _ in hashes.values()}, {slot for _, slot in hashes.values() if slot}
    facts = visible_facts(access, include_past=True, any_project=True).exclude(_is_new(access, ignoring))
    by_claim: dict[str, list[Fact]] = {}
    by_slot: dict[str, Fact] = {}
    for row in facts.filter(Q(claim__in=claims) | Q(slot__in=slots)).order_by("since", "pk"):
        by_claim.setdefault(row.claim, []).append(row)
        if row.slot and not row.ended:
            by_slot[row.slot] = row
    overlap, forgotten = Overlap(), _removed_claims(access, claims - by_claim.keys())
    for id, (claim, slot) in hashes.items():
        fact, same = document.facts_by_id[id], by_claim.get(claim, [])
        # Two facts that one account holds side by side need no question.
        rivals = (row for row in _rivals(access, fact, known) if row.claim not in claims and row.item != ignoring)
        if any(_says_as_much(row, fact, since_of(access, found, fact), tier) for row in same):
            overlap.known_facts.append(id)
        elif fact.ended:
            if any(row.since <= fact.ended for row in same):
                overlap.ended.append(id)
        elif claim in forgotten:
            overlap.forgotten.append(id)
        elif all(row.ended for row in same) and (other := by_slot.get(slot) or next(rivals, None)):
            overlap.conflicts[id] = other
    return overlap


def _rivals(access: Access, fact: grammar.Fact, known: KnownClaims) -> Iterator[Fact]:
    if not fact.only_in_project:
        for claim in claims_in(fact.statement, key=fact.key):
            yield from known.against(subject_of(access.owner, fact.entity), claim)


def since_of(access: Access, found: StoredItem, fact: grammar.Fact) -> str:
    """Its own date, or else the day on which it was stated."""
    credit = found.record and found.record.credits.get(fact.id)
    return fact.since or (str(credit.at.astimezone(access.owner.zone).date()) if credit else today(access.owner))


def has_twin(access: Access, found: StoredItem) -> bool:
    """Whether the account has this note, from the same day, or this answer to the same question."""
    rows = access.visible(found.kind.model.objects.filter(source=found.source))
    rows = rows.exclude(public_id__in=_imported_so_far(access))
    if found.kind.model is Note:
        note = NoteState.read(found.state)
        same = rows.filter(content_key=key_of(note.content), type=note.type, removed_at__isnull=note.removal is None)
        return any(row.said_at.date() == note.said_at.date() for row in same)
    if found.kind.model is Choice:
        choice = ChoiceState.read(found.state)
        same = rows.filter(question_key=wording_key(choice.question), scope_key=wording_key(choice.scope))
        return any(row.state.answer.choice == choice.answer.choice for row in same)
    return False


def _says_as_much(row: Fact, fact: grammar.Fact, since: str, tier: int) -> bool:
    if row.ended:
        # An old export must not bring back what has ended since.
        return bool(fact.ended) or since <= row.ended
    # A shared page keeps a fact that the account has only in private.
    return not fact.ended and row.tier <= tier


def _removed_claims(access: Access, claims: set[str]) -> set[str]:
    """Those that were taken off a page that is still there, though not by an import or by undoing one."""
    versions = FactVersion.objects.filter(
        owner=access.owner,
        claim__in=claims,
        page__in=visible_pages(access).values("identity"),
        added_by__undone_by=None,
        removed_by__isnull=False,
    )
    return set(versions.exclude(removed_by__action="import").values_list("claim", flat=True))


def _is_new(access: Access, ignoring: str) -> Q:
    """An export may say a thing twice itself, and then it arrives as it was."""
    return Q(page__public_id__in=_imported_so_far(access)) | Q(page__public_id=ignoring)


def _imported_so_far(access: Access) -> QuerySet[Change, Any]:
    """Empty in a preview, where the actor is the owner."""
    changes = Change.objects.filter(owner=access.owner, actor=access.author).values("item")
    return changes.none() if access.author == access.owner.actor else changes
