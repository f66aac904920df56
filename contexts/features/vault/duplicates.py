"""Finds what an account already holds of an exported item, under another id or on another page."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import Q, QuerySet

from contexts import grammar
from contexts.changes.models import Change
from contexts.core.access import Access
from contexts.features.vault.reader import StoredItem
from contexts.grammar.timeline import replace_entry
from contexts.kinds.choices.models import Choice, wording_key
from contexts.kinds.choices.state import ChoiceState
from contexts.kinds.notes.models import Note
from contexts.kinds.notes.state import NoteState
from contexts.kinds.pages.deduplication import claim_and_slot
from contexts.kinds.pages.models import Fact, TimelineEntry
from contexts.kinds.pages.text import read, today
from contexts.kinds.pages.visibility import visible_facts
from contexts.search.analysis import key_of


@dataclass
class Overlap:
    """The records of an exported page that must not arrive with it, by their short ids."""

    known_facts: list[str] = field(default_factory=list)
    known_entries: list[str] = field(default_factory=list)
    # Each with the account's fact that has the same key and another value.
    conflicts: dict[str, Fact] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.known_facts) + len(self.known_entries) + len(self.conflicts)

    def removed_from(self, markdown: str) -> str:
        for id in [*self.known_facts, *self.conflicts]:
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


def overlap_of(access: Access, found: StoredItem, *, ignoring: str = "") -> Overlap:
    """`ignoring` is a page of the account that the exported one is about to replace."""
    document, tier = read(found.state["markdown"]), found.kind.tier(found.state)
    # An export may say a thing twice itself, and then it arrives as it was.
    is_new = Q(page__public_id__in=_imported_so_far(access)) | Q(page__public_id=ignoring)
    hashes = {id: claim_and_slot(access.owner, fact) for id, fact in document.facts_by_id.items()}
    claims, slots = {claim for claim, _ in hashes.values()}, {slot for _, slot in hashes.values() if slot}
    facts = visible_facts(access, include_past=True, any_project=True).exclude(is_new)
    by_claim: dict[str, list[Fact]] = {}
    by_slot: dict[str, Fact] = {}
    for row in facts.filter(Q(claim__in=claims) | Q(slot__in=slots)).order_by("since", "pk"):
        by_claim.setdefault(row.claim, []).append(row)
        if row.slot and not row.ended:
            by_slot[row.slot] = row
    overlap = Overlap()
    for id, (claim, slot) in hashes.items():
        fact = document.facts_by_id[id]
        if any(_says_as_much(row, fact, since_of(access, found, fact), tier) for row in by_claim.get(claim, ())):
            overlap.known_facts.append(id)
        elif not fact.ended and slot in by_slot and by_slot[slot].claim != claim:
            overlap.conflicts[id] = by_slot[slot]
    if document.timeline:
        entries = access.visible(TimelineEntry.objects.filter(tier__lte=tier)).exclude(is_new)
        known = set(entries.values_list("date", "title", "detail"))
        overlap.known_entries = [one.id for one in document.timeline if (one.date, one.title, one.detail) in known]
    return overlap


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


def _imported_so_far(access: Access) -> QuerySet[Change, Any]:
    """Empty in a preview, where the actor is the owner."""
    changes = Change.objects.filter(owner=access.owner, actor=access.author).values("item")
    return changes.none() if access.author == access.owner.actor else changes
