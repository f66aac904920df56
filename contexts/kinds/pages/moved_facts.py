"""Notices that a fact has left the page on which a waiting suggestion would change it."""

from typing import Any

from django.utils.translation import gettext as _

from contexts import grammar
from contexts.changes.models import Change
from contexts.core.kind import Edit, MergeConflict
from contexts.kinds.pages.kind import PAGE, text_of
from contexts.kinds.pages.models import FactVersion, Page
from contexts.kinds.pages.text import read


def require_facts_in_place(*, change: Change, suggested: Edit, now: Edit, **_signal: Any) -> None:
    """Receives `merging_suggestion`. The merge alone would take a moved fact for one that is forgotten already."""
    if now.kind is not PAGE or change.action not in ("remember", "forget") or now.before == suggested.before:
        return
    gone, _added = grammar.changed_facts(read(text_of(suggested.before)), read(text_of(suggested.after)))
    missing = {fact.id: fact.statement for fact in gone if fact.id not in read(text_of(now.before)).facts_by_id}
    if not missing:
        return
    own = FactVersion.objects.filter(owner_id=change.owner_id)
    facts = own.filter(page=now.identity, short_id__in=missing).values("fact")
    elsewhere = own.filter(fact__in=facts, statement__in=missing.values(), removed_by=None).exclude(page=now.identity)
    pages = Page.objects.filter(owner_id=change.owner_id, identity__in=elsewhere.values("page"))
    if item := pages.values_list("public_id", flat=True).first():
        raise MergeConflict(_("The fact is now on %(page)s.") % {"page": item})
