"""What the owner does about one fact: confirm it, correct it or move it."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Conflict
from accounts.quotas import lock_account
from contexts import grammar
from contexts.changes.services.commit import commit
from contexts.core.access import Access
from contexts.core.names import grammar_refusals
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.selectors.fact_review import CERTAIN, is_due, require_fact
from contexts.kinds.pages.services.pages import Draft
from contexts.kinds.pages.text import read
from contexts.kinds.pages.visibility import visible_facts

RENEWAL = timedelta(days=365)


def confirm_fact(access: Access, *, id: str) -> Fact:
    """The owner vouches for it. One that is due lasts another year."""
    fact = _locked(access, id)
    renewal = {"valid_until": str(timezone.localdate(timezone=access.owner.zone) + RENEWAL)} if is_due(fact) else {}
    _rewrite(access, fact, action="confirm_fact", confidence=CERTAIN, **renewal)
    # An agent may have claimed certainty already, and then the text does not change.
    visible_facts(access).filter(public_id=id).update(author=access.author, stated_at=timezone.now())
    return require_fact(access, id)


def correct_fact(access: Access, *, id: str, statement: str, entity: str, key: str, valid_until: str) -> None:
    fact = _locked(access, id)
    # The quote is the evidence for the old wording, and the confidence an agent's opinion of it.
    reworded = {"quote": "", "confidence": None} if statement != fact.statement else {}
    fields = {"statement": statement, "entity": entity, "key": key, "valid_until": valid_until or None, **reworded}
    _rewrite(access, fact, action="correct_fact", **fields)


def move_fact(access: Access, *, id: str, to: str) -> None:
    """To the page `to`, which is made if need be. The fact keeps its author."""
    fact = _locked(access, id)
    if to == fact.item:
        return
    origin, target = Draft.open(access, fact.item), Draft.open(access, to)
    there = target.text if target.page else ""
    if visible_facts(access).filter(page=target.page, claim=fact.claim).exists():
        raise Conflict(_("That page already says this. Forget one of the two instead."))
    moving = _as_written(origin, fact)
    if any(other.id == moving.id for other in read(there).facts):
        moving = replace(moving, id=grammar.new_fact_id())
    with grammar_refusals():
        texts = grammar.remove_fact(origin.text, fact.short_id), grammar.add_fact(there, moving)
    commit(access, [origin.edit_to(texts[0]), target.edit_to(texts[1])], action="move_fact")
    visible_facts(access).filter(public_id=f"{to}#{moving.id}").update(author=fact.author_id, stated_at=fact.stated_at)


def _locked(access: Access, id: str) -> Fact:
    access.require_owner()
    lock_account(access.owner)
    return require_fact(access, id)


def _as_written(draft: Draft, fact: Fact) -> grammar.Fact:
    return next(written for written in read(draft.text).facts if written.id == fact.short_id)


def _rewrite(access: Access, fact: Fact, *, action: str, **fields: Any) -> None:
    draft = Draft.open(access, fact.item)
    changed = replace(_as_written(draft, fact), **fields)
    draft.change(lambda text: grammar.replace_fact(text, fact.short_id, changed), action=action)
