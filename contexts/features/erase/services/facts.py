"""Erasing a fact, or one of its values: every version and suggestion is rewritten as if it had never been said."""

from collections.abc import Sequence
from dataclasses import replace

from accounts.models import User
from accounts.quotas import lock_account, recount
from contexts import grammar
from contexts.changes.models import Change
from contexts.changes.services.history import rewrite_texts
from contexts.changes.signals import content_changed, fact_erased
from contexts.core.access import Access
from contexts.features.erase.selectors import find_fact
from contexts.kinds.pages.deduplication import claim_of_fact
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.models import Fact, FactVersion, Page
from contexts.kinds.pages.summary import MOST_FACTS
from contexts.kinds.pages.text import hash_of, read


def erase_fact(access: Access, *, id: str, value: str = "") -> None:
    """See `find_fact` for the arguments."""
    lock_account(access.owner)
    fact = find_fact(access, id=id, value=value)
    erase_versions(access, fact.versions, with_suggested_values=not fact.claim)
    recount(access.owner)


def erase_versions(access: Access, versions: Sequence[FactVersion], *, with_suggested_values: bool = True) -> None:
    """The caller recounts the account's usage."""
    if not versions:
        return
    owner, claims = access.owner, {version.claim for version in versions}
    for page in {version.page for version in versions} | _pages_with_suggested(owner, claims):
        here = [version for version in versions if version.page == page]
        ids = {version.short_id for version in here} if with_suggested_values else set()
        _erase_from_page(access, page, _Eraser(owner, here, suggested_claims=claims, suggested_ids=ids))
    fact_erased.send(Fact, owner=owner, statements=list({version.statement for version in versions}))


class _Eraser:
    def __init__(
        self, owner: User, versions: Sequence[FactVersion], *, suggested_claims: set[str], suggested_ids: set[str]
    ) -> None:
        self.owner = owner
        self.erased = {(version.short_id, version.claim) for version in versions}
        self.ids = {version.short_id for version in versions}
        self.suggested_claims, self.suggested_ids = suggested_claims, suggested_ids

    def rewrite(self, text: str) -> str:
        facts = read(text).facts_by_id
        found = [id for id in self.ids if id in facts and (id, claim_of_fact(self.owner, facts[id])) in self.erased]
        if not found:
            return text
        # The heading came with the past value, and would show that there was one.
        return grammar.without_empty_fact_sections(
            grammar.replace_facts(text, dict.fromkeys(found, "")), only_past=True
        )

    def rewrite_suggested(self, old: str, new: str) -> str:
        """A suggestion of the same words, or of another wording of the fact, has ids that no page ever had."""
        _gone, added = grammar.changed_facts(read(old), read(new))
        found = [
            fact.id
            for fact in added
            if fact.id in self.suggested_ids or claim_of_fact(self.owner, fact) in self.suggested_claims
        ]
        if not found:
            return new
        new = grammar.replace_facts(new, dict.fromkeys(found, ""))
        is_emptied = grammar.without_empty_fact_sections(new) == grammar.without_empty_fact_sections(old)
        return old if is_emptied else new


def _pages_with_suggested(owner: User, claims: set[str]) -> set[str]:
    suggested = Change.objects.filter(owner=owner, kind=PAGE.name, suggestion__isnull=False)
    pages = set()
    for identity, summary in suggested.filter(summary__isnull=False).values_list("identity", "summary"):
        added = [claim_of_fact(owner, grammar.Fact(**fact)) for fact in (summary or {})["added"]]
        # A summary lists only so many facts.
        if claims.intersection(added) or len(added) == MOST_FACTS:
            pages.add(identity)
    return pages


def _erase_from_page(access: Access, identity: str, eraser: _Eraser) -> None:
    owner = access.owner
    stored = FactVersion.objects.filter(owner=owner, page=identity, short_id__in=eraser.ids)
    versions = [version for version in stored if (version.short_id, version.claim) in eraser.erased]
    concerned = {change for version in versions for change in (version.added_by_id, version.removed_by_id) if change}
    stored.filter(pk__in=[version.pk for version in versions]).delete()
    text = rewrite_texts(
        owner, identity, rewrite=eraser.rewrite, concerned=concerned, rewrite_suggested=eraser.rewrite_suggested
    )
    page = PAGE.with_identities(owner, [identity]).first()
    if page is None or text is None or not versions:
        return
    if page.deleted_at:
        Page.with_deleted.filter(pk=page.pk).update(markdown=text, hash=hash_of(text))
    elif text != page.markdown:
        edit = PAGE.unchanged(page)
        PAGE.store(owner, replace(edit, after={**(edit.before or {}), "markdown": text}), author=access.author)
    content_changed.send(Change, owner_id=owner.pk, items=[page.public_id])
