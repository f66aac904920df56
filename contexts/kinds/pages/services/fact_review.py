"""What the owner does about one fact: confirm, correct, end, bring back, mark or move it."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Conflict
from accounts.quotas import lock_account
from contexts import grammar
from contexts.core.access import PROFILE, Access
from contexts.kinds.pages.authorship import take_authorship
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.selectors.fact_review import CERTAIN, is_due, require_fact
from contexts.kinds.pages.services.fact_edits import FactEdits, default_page
from contexts.kinds.pages.services.pages import Draft
from contexts.kinds.pages.text import read, today
from contexts.kinds.pages.visibility import visible_facts

RENEWAL = timedelta(days=365)


def confirm_fact(access: Access, *, id: str) -> Fact:
    """The owner vouches for it. One that is due lasts another year."""
    fact = _locked(access, id)
    renewal = {"valid_until": str(timezone.localdate(timezone=access.owner.zone) + RENEWAL)} if is_due(fact) else {}
    id = _rewrite(access, fact, action="confirm_fact", confidence=CERTAIN, **renewal)
    # An agent may have claimed certainty already, and then the text does not change.
    visible_facts(access).filter(public_id=id).update(author=access.author, stated_at=timezone.now())
    confirmed = require_fact(access, id)
    take_authorship(access, confirmed)
    return confirmed


def correct_fact(
    access: Access, *, id: str, statement: str, entity: str, key: str, valid_until: str, since: str = ""
) -> None:
    fact = _locked(access, id)
    # The quote is the evidence for the old wording, and the confidence an agent's opinion of it.
    reworded = {"quote": "", "confidence": None} if statement != fact.statement else {}
    fields = {"statement": statement, "entity": entity, "key": key, "valid_until": valid_until or None, **reworded}
    _rewrite(access, fact, action="correct_fact", since=since or fact.since, **fields)


def end_fact(access: Access, *, id: str, on: str | None = None) -> None:
    """Keep it as a past fact. `on` is YYYY, YYYY-MM or YYYY-MM-DD, and today by default."""
    fact = _locked(access, id)
    _rewrite(access, fact, action="end_fact", ended=on or fact.ended or max(today(access.owner), fact.since))


def bring_back_fact(access: Access, *, id: str) -> None:
    """Make a past fact current again. The fact that has its key now is ended, since a key has one value."""
    fact = _locked(access, id)
    if not fact.ended:
        return
    current = visible_facts(access).filter(source=fact.source)
    if current.filter(claim=fact.claim).exists():
        raise Conflict(_("A current fact already says this."))
    edits = FactEdits(access)
    for holder in current.filter(slot=fact.slot).exclude(slot=""):
        edits.end(holder, on=max(today(access.owner), holder.since))
    edits.replace(fact, replace(edits.as_written(fact), ended=None))
    edits.commit(action="bring_back_fact")


def set_always(access: Access, *, id: str, always: bool) -> None:
    """Whether every agent gets it in its briefing, whatever the task."""
    _rewrite(access, _locked(access, id), action="set_always", always=always)


def keep_filed_fact(access: Access, *, id: str) -> None:
    _rewrite(access, _locked(access, id), action="keep_filed_fact", filed=False)


def unfile_fact(access: Access, *, id: str) -> None:
    """Move a filed fact to a private page of the profile."""
    fact = _locked(access, id)
    edits = FactEdits(access)
    moving = replace(edits.as_written(fact), filed=False)
    other_lines = edits.remove(fact)
    if not visible_facts(access).filter(source=PROFILE, claim=fact.claim).exists():
        item = default_page(PROFILE, project=fact.project)
        edits.add_where_room(item, moving, only_private=True, other_lines=other_lines)
    edits.commit(action="move_fact")


def move_fact(access: Access, *, id: str, to: str) -> None:
    """To the page `to`, which is made if need be. The fact keeps its author."""
    fact = _locked(access, id)
    if to == fact.item:
        return
    edits, target = FactEdits(access), Draft.open(access, to)
    there = target.text if target.page else ""
    if visible_facts(access).filter(page=target.page, claim=fact.claim).exists():
        raise Conflict(_("That page already says this. Forget one of the two instead."))
    moving = edits.as_written(fact)
    if moving.id in read(there).facts_by_id:
        moving = replace(moving, id=grammar.new_fact_id())
    edits.add(to, moving, other_lines=edits.remove(fact))
    edits.commit(action="move_fact")


def _locked(access: Access, id: str) -> Fact:
    access.require_owner()
    lock_account(access.owner)
    return require_fact(access, id)


def _rewrite(access: Access, fact: Fact, *, action: str, **fields: Any) -> str:
    """Returns the fact's id, which changes if its page is full."""
    edits = FactEdits(access)
    id = edits.replace(fact, replace(edits.as_written(fact), **fields))
    edits.commit(action=action)
    return id
