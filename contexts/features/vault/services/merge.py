"""Imports an export into an account that may be in use: asks about what conflicts, and doubles nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.errors import Refusal, Unavailable
from accounts.quotas import lock_account
from accounts.tenancy import owner_scope
from contexts.core.access import Access, Tier
from contexts.features.contradictions import KnownClaims
from contexts.features.vault.duplicates import claims_before_import, has_prose, has_twin, overlap_of, since_of
from contexts.features.vault.layout import RELEASE_PATH
from contexts.features.vault.reader import StoredItem, damage_to
from contexts.features.vault.services.releases import release_notes, restore_release
from contexts.features.vault.services.restore import Restored, Vault, VaultItem, place_for
from contexts.features.vault.services.settings import SETTING_KEY, Setting, settings_in
from contexts.kinds.pages.deduplication import claim_and_slot, slot_of_fact
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.services.fact_edits import FactEdits, default_page
from contexts.kinds.pages.services.pages import Draft
from contexts.kinds.pages.text import read, read_new
from contexts.kinds.pages.visibility import find_page, visible_facts

ACTION = "import"
_FACT_KEY = "fact:"


class Resolution(StrEnum):
    KEEP_BOTH = "keep_both"
    REPLACE = "replace"
    # The account's own holds. An exported fact becomes a past one, and an exported page is left out.
    AS_PAST = "as_past"


@dataclass(frozen=True)
class Proposal:
    """A line of the preview."""

    item: VaultItem
    remark: str = ""
    is_known: bool = False
    # It would replace something that the owner has, so it starts unticked.
    is_doubtful: bool = False
    # The id of the account's fact or page that it conflicts with, and the answer that is suggested.
    conflict_with: str = ""
    resolution: Resolution = Resolution.KEEP_BOTH


class Merge:
    def __init__(self, vault: Vault, access: Access) -> None:
        self.vault, self.reader, self.access = vault, vault.reader, access

    def proposals(self) -> Iterator[Proposal]:
        """In the order in which to apply them. Each is compared with the account in a transaction of its own."""
        questions: list[Proposal] = []
        with owner_scope(self.access.owner.pk):
            settings = settings_in(self.reader, self.access)
            sources = set(self.access.sources().values_list("name", flat=True))
        yield from map(_setting_proposal, settings.values())
        for item in self.vault.items():
            if item.problem or item.kind == "source":
                yield Proposal(item, is_known=not item.problem and item.source in sources)
                continue
            try:
                with damage_to(item.key), owner_scope(self.access.owner.pk):
                    proposal, *about_facts = self._compare(item, self.reader.find(item.key))
            except Unavailable:
                raise
            except Refusal as refusal:
                proposal, about_facts = Proposal(replace(item, problem=refusal.message)), []
            questions += about_facts
            yield proposal
        yield from questions
        for path, note in self._release_notes.items():
            yield Proposal(VaultItem(path, "release", "", note or _("Custom site")), _needs_approval())

    def apply(
        self, key: str, *, conflict_with: str = "", resolution: Resolution = Resolution.KEEP_BOTH, fact_id: str = ""
    ) -> Restored:
        """Call it in the owner's scope. `fact_id` is the id to give a fact that arrives without its page."""
        with damage_to(key), transaction.atomic():
            lock_account(self.access.owner)
            if key.startswith(SETTING_KEY):
                setting = settings_in(self.reader, self.access)[key]
                setting.write()
                return Restored("saved", "")
            if key.startswith(_FACT_KEY):
                return self._add_fact(key.removeprefix(_FACT_KEY), conflict_with, resolution, fact_id)
            if RELEASE_PATH.fullmatch(key):
                status = restore_release(self.access, self.reader, key, note=self._release_notes[key])
                return Restored(status, "", _needs_approval() if status == "saved" else "")
            if self.vault.is_source(key):
                return replace(self.vault.restore(self.access, key), item="")
            found = self.reader.find(key)
            if found.kind is PAGE and not self._is_known(found):
                return self._add_page(key, found, resolution)
            return Restored("duplicate", "") if has_twin(self.access, found) else self.vault.restore(self.access, key)

    @cached_property
    def _release_notes(self) -> dict[str, str]:
        return release_notes(self.reader)

    @cached_property
    def _claims(self) -> KnownClaims:
        return claims_before_import(self.access)

    def _is_known(self, found: StoredItem) -> bool:
        _item, is_there = place_for(self.access, found)
        return is_there

    def _compare(self, item: VaultItem, found: StoredItem) -> list[Proposal]:
        """The item's own proposal, then one for each of its facts that the owner is asked about."""
        is_known = self._is_known(found) or has_twin(self.access, found)
        if found.kind is not PAGE:
            return [Proposal(item, is_known=is_known)]
        document, overlap = read(found.state["markdown"]), overlap_of(self.access, found, self._claims)
        proposal = Proposal(item, is_known=is_known or (overlap.covers(document) and not overlap.asked))
        if not is_known and (page := find_page(self.access, found.item)) and has_prose(document):
            is_newer = any(step.state and step.state["hash"] == page.hash for step, _state in self.reader.steps(found))
            proposal = _question(item, page.public_id, is_newer=is_newer, otherwise=Resolution.KEEP_BOTH)
        # A page that was imported before may have facts that were left unticked then.
        return [proposal, *(self._ask(item.key, id, found, overlap.conflicts.get(id)) for id in overlap.asked)]

    def _ask(self, path: str, id: str, found: StoredItem, other: Fact | None) -> Proposal:
        fact = read(found.state["markdown"]).facts_by_id[id]
        asked = VaultItem(f"{_FACT_KEY}{path}#{id}", "fact", found.source, fact.statement, Tier.PRIVATE)
        if fact.ended:
            remark = _("In the export it ended in %(date)s. Yours stays current unless you tick this.")
            return Proposal(asked, remark % {"date": fact.ended}, is_doubtful=True)
        if other is None:
            return Proposal(asked, _("You had this, and have since forgotten or changed it."), is_doubtful=True)
        if not fact.key or other.slot != slot_of_fact(self.access.owner, fact):
            return Proposal(asked, conflict_with=other.public_id)
        is_newer = since_of(self.access, found, fact) > other.since
        return _question(asked, other.public_id, is_newer=is_newer, otherwise=Resolution.AS_PAST)

    def _add_page(self, key: str, found: StoredItem, resolution: Resolution) -> Restored:
        markdown = found.state["markdown"]
        existing = find_page(self.access, found.item)
        if existing and resolution == Resolution.AS_PAST:
            return Restored("duplicate", found.item, _("You chose to keep your own page."))
        replaces = existing is not None and resolution == Resolution.REPLACE
        overlap = overlap_of(self.access, found, self._claims, ignoring=found.item if replaces else "")
        if overlap.covers(read_new(markdown)):
            return Restored("duplicate", "", _("You have all that it says, or were asked about it."))
        if replaces:
            draft = Draft.open(self.access, found.item)
            draft.commit(draft.edit_to_state(found.state), action=ACTION)
            restored = Restored("saved", found.item)
        else:
            restored = self.vault.restore(self.access, key)
        if not overlap or restored.status != "saved":
            return restored
        # A second change, so that the page as it was exported is in its history and a later import knows it again.
        Draft.open(self.access, restored.item).change(overlap.removed_from, action=ACTION)
        remark = ngettext(
            "%(count)s fact or entry was left off, because you have it or were asked about it.",
            "%(count)s facts or entries were left off, because you have them or were asked about them.",
            len(overlap),
        )
        return replace(restored, remark=remark % {"count": len(overlap)})

    def _add_fact(self, place: str, conflict_with: str, resolution: Resolution, fact_id: str) -> Restored:
        path, _hash_sign, id = place.rpartition("#")
        found = self.reader.find(path)
        fact = read(found.state["markdown"]).facts_by_id[id]
        fact = replace(fact, id=fact_id or fact.id, since=since_of(self.access, found, fact))
        claim, slot = claim_and_slot(self.access.owner, fact)
        current = visible_facts(self.access, any_project=True)
        same = current.filter(claim=claim).first()
        edits = FactEdits(self.access)
        if same and fact.ended:
            edits.end(same, on=max(fact.ended, same.since))
            edits.commit(action=ACTION)
            return Restored("saved", same.item)
        if same or fact.ended:
            return Restored("duplicate", same.item if same else "")
        self.vault.restore_source(self.access, found.source)
        holder = current.filter(slot=slot).order_by("since", "pk").last() if slot else None
        if other := holder or current.filter(public_id=conflict_with).first():
            if resolution == Resolution.KEEP_BOTH:
                # A key has one value.
                fact = replace(fact, key="") if holder else fact
            elif resolution == Resolution.REPLACE and other.public_id == conflict_with:
                edits.end(other, on=max(fact.since or "", other.since))
            else:
                fact = replace(fact, ended=max(fact.since or "", other.since))
        added = edits.add_where_room(default_page(found.source, project=fact.only_in_project), fact, only_private=True)
        edits.commit(action=ACTION)
        return Restored("saved", added.partition("#")[0])


def _question(item: VaultItem, conflict_with: str, *, is_newer: bool, otherwise: Resolution) -> Proposal:
    if not is_newer:
        return Proposal(item, conflict_with=conflict_with, resolution=otherwise)
    remark = _("It is newer than yours, which stays unless you tick this.")
    return Proposal(item, remark, is_doubtful=True, conflict_with=conflict_with, resolution=Resolution.REPLACE)


def _setting_proposal(setting: Setting) -> Proposal:
    item = VaultItem(setting.key, "setting", "", f"{setting.label}: {_shown(setting.exported)}")
    if setting.exported == setting.current or setting.is_default:
        return Proposal(item, is_known=setting.exported == setting.current)
    remark = _("Yours is “%(value)s”, and stays unless you tick this.") % {"value": _shown(setting.current)}
    return Proposal(item, remark, is_doubtful=True)


def _needs_approval() -> str:
    return _("It goes live only when you approve it, under Profile and sharing.")


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return str(value)
