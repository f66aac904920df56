"""Who stated each fact and who has vouched for it. `FactVersion` knows, and the `Fact` rows show it."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import F, Func, Min, OuterRef, QuerySet, Subquery, Value

from accounts.models import Actor, User
from accounts.quotas import charge
from contexts.changes.models import Change
from contexts.core.access import Access, Level
from contexts.core.kind import Edit
from contexts.kinds.pages.fact_history import Step, record_steps, step_of
from contexts.kinds.pages.kind import text_of
from contexts.kinds.pages.models import Fact, FactVersion, Page
from contexts.kinds.pages.projection import backdate_facts

_STATES_SINCE = r"\n\s*since\s*[:：]\s*\d{4}"


def record_facts(*, owner: User, changes: Sequence[Change], edits: Sequence[Edit], **_signal: Any) -> None:
    """Receives `changes_applied`."""
    pairs = [(change, edit) for change, edit in zip(changes, edits, strict=True) if edit.kind.model is Page]
    times = {change.pk: change.at for change, _edit in pairs}
    steps = [step_of(change, text_of(edit.before), text_of(edit.after), with_annotated=True) for change, edit in pairs]
    versions = save_steps(owner, steps)
    if inherited := [version for version in versions if version.stated_at != times[version.added_by_id or 0]]:
        show_authors(owner, {version.page for version in inherited}, [version.short_id for version in inherited])
    if moved := [change.identity for change, _edit in pairs if change.moved_from]:
        show_authors(owner, moved)


def save_steps(owner: User, steps: Sequence[Step]) -> list[FactVersion]:
    versions = record_steps(FactVersion, owner, steps, returns_first=True)
    charge(owner.pk, size=sum(version.size for version in versions))
    return versions


def show_authors(owner: User, pages: Collection[str], short_ids: list[str] | None = None) -> None:
    """Copy the authors of these pages' facts, or of only some, to their rows."""
    for page in Page.objects.filter(owner=owner, identity__in=pages).defer("markdown", "prose"):
        page.owner = owner
        held = FactVersion.objects.filter(owner=owner, page=page.identity, removed_by=None)
        if short_ids is not None:
            held = held.filter(short_id__in=short_ids)
        _copy_authors(page, held)
        _backdate(page, held)


def _copy_authors(page: Page, held: QuerySet[FactVersion]) -> None:
    # Matched here: before a large page is in its statistics, PostgreSQL would compare every fact with every version.
    versions = held.values_list("short_id", "author", "stated_at")
    stated = {f"{page.public_id}#{id}": (author, at) for id, author, at in versions}
    rows = Fact.with_past.filter(owner_id=page.owner_id, public_id__in=stated).only("public_id", "author", "stated_at")
    changed = [row for row in rows if (row.author_id, row.stated_at) != stated[row.public_id]]
    for row in changed:
        row.author_id, row.stated_at = stated[row.public_id]
    Fact.with_past.bulk_update(changed, ["author", "stated_at"], batch_size=500)


def _backdate(page: Page, held: QuerySet[FactVersion]) -> None:
    """A fact whose page gives no `since` dates from its first version, also after a move, a restore or an import."""
    if not (undated := list(held.exclude(text__iregex=_STATES_SINCE).values_list("short_id", "fact", "claim"))):
        return
    wordings = FactVersion.objects.filter(owner_id=page.owner_id, fact__in={fact for _, fact, _ in undated})
    first = {(fact, claim): at for fact, claim, at in wordings.values_list("fact", "claim").annotate(Min("stated_at"))}
    backdate_facts(page, {id: first[fact, claim] for id, fact, claim in undated})


def version_of(fact: Fact) -> QuerySet[FactVersion]:
    page = Subquery(Page.objects.filter(pk=fact.page_id).values("identity"))
    return FactVersion.objects.filter(owner_id=fact.owner_id, page=page, short_id=fact.short_id, removed_by=None)


def vouch_for(access: Access, fact: Fact) -> None:
    """Note that the caller says the same, so that undoing its author leaves the fact. It takes `write`."""
    if access.rule(fact.source).level >= Level.WRITE:
        _add_voucher(version_of(fact), access.author)


def vouch_for_claims(access: Access, claims: Collection[str]) -> None:
    """For an import that brings facts which the account has already."""
    access.require_owner()
    set_vouch(access.owner, access.author, claims, vouches=True)


def set_vouch(owner: User, actor: Actor, claims: Collection[str], *, vouches: bool) -> None:
    """Give or withdraw the actor's word for the current facts with these claims."""
    versions = FactVersion.objects.filter(owner=owner, claim__in=claims, removed_by=None, is_past=False)
    (_add_voucher if vouches else _remove_voucher)(versions, actor)


def take_authorship(access: Access, fact: Fact) -> None:
    """After the owner has confirmed the fact."""
    _add_voucher(version_of(fact), access.author)
    version_of(fact).update(author=access.author, stated_at=fact.stated_at)


def withdraw_vouches(owner: User, actor: Actor) -> None:
    _remove_voucher(FactVersion.objects.filter(owner=owner), actor)


def _remove_voucher(versions: QuerySet[FactVersion], actor: Actor) -> None:
    vouched = versions.filter(vouched_by__contains=[actor.pk])
    vouched.update(vouched_by=Func(F("vouched_by"), Value(actor.pk), function="array_remove"))


def _add_voucher(versions: QuerySet[FactVersion], actor: Actor) -> None:
    others = versions.exclude(author=actor).exclude(vouched_by__contains=[actor.pk])
    others.update(vouched_by=Func(F("vouched_by"), Value(actor.pk), function="array_append"))


def join_moved_facts(owner: User, page: str) -> None:
    """After importing a page's history: a fact that moved between it and another page is one fact again."""
    own = FactVersion.objects.filter(owner=owner)
    twins = own.filter(short_id=OuterRef("short_id"), claim=OuterRef("claim")).exclude(page=page)
    written = own.filter(page=page, text__contains=F("short_id")).annotate(twin=Subquery(twins.values("fact")[:1]))
    for fact, twin in set(written.exclude(twin=None).values_list("fact", "twin")):
        # Two that pages hold at once are copies.
        if own.filter(fact__in=[fact, twin], removed_by=None, is_past=False).count() <= 1:
            own.filter(fact=fact).update(fact=twin)
