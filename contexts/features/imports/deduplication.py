"""Finding what an account has already, so that importing twice adds nothing."""

import hashlib
from collections.abc import Iterable

from django.db.models.functions import Concat
from django.utils.translation import gettext as _

from accounts.models import User
from contexts.changes.models import Change
from contexts.core.access import Access
from contexts.features.imports.models import Import, ImportItem
from contexts.kinds.files.kind import FILES
from contexts.kinds.pages.authorship import vouch_for_claims
from contexts.kinds.pages.deduplication import claim_of, subject_of
from contexts.kinds.pages.models import TimelineEntry
from contexts.kinds.pages.text import hash_of
from contexts.kinds.pages.visibility import visible_facts, visible_pages

Kind, Outcome = ImportItem.Kind, ImportItem.Outcome


def mark_known(job: Import) -> None:
    """Runs for the preview, and again just before the import, because the account may change in between."""
    if job.is_vault:
        return
    access = Access.of_owner(job.owner)
    held, imported = _held(access), _imported_before(access)
    first_seen: dict[str, str] = {}
    changed = []
    for row in job.rows.filter(outcome=Outcome.WAITING).iterator(chunk_size=25):
        if address := held.get(_key(row)):
            row.remark = _("You have this already.")
        elif address := imported.get(row.fingerprint):
            row.remark = _("It was imported before, and is left as you have it now.")
        elif row.kind in (Kind.FACT, Kind.ENTRY) and row.fingerprint in first_seen:
            row.remark = _("It repeats %(origin)s.") % {"origin": first_seen[row.fingerprint]}
        else:
            first_seen[row.fingerprint] = row.origin
            continue
        row.outcome, row.address = Outcome.KNOWN, address or ""
        if row.kind == Kind.PAGE:
            row.content = {}  # The changed rows are held in memory, and a page's text is large.
        changed.append(row)
    save_rows(changed, "outcome", "address", "remark", "content")
    if job.actor:
        known = job.rows.filter(kind=Kind.FACT, outcome=Outcome.KNOWN).values_list("fingerprint", flat=True)
        vouch_for_claims(Access.of_owner(job.owner, actor=job.actor), list(known))


def fingerprint_of(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def fact_fingerprint(owner: User, row: ImportItem) -> str:
    """A past fact's includes its end, because the same job can be held twice."""
    claim = claim_of(subject_of(owner, row.content["entity"]), row.title)
    return claim + (row.content.get("ended") or "")


def save_rows(rows: Iterable[ImportItem], *fields: str) -> None:
    # An upsert, because `bulk_update` takes longer to build its statement than the database takes to run it.
    ImportItem.objects.bulk_create(rows, 500, update_conflicts=True, unique_fields=["id"], update_fields=fields)


def _key(row: ImportItem) -> tuple[str, ...]:
    if row.kind == Kind.PAGE:
        return row.slug, hash_of(row.content["markdown"])
    return (row.content["date"], row.title) if row.kind == Kind.ENTRY else (row.fingerprint,)


def _held(access: Access) -> dict[tuple[str, ...], str]:
    """What the account holds, however it got there, with the id of the page or file that holds it."""
    tables = (
        visible_pages(access).values_list("public_id", "slug", "hash"),
        visible_facts(access, include_past=True).values_list("public_id", Concat("claim", "ended")),
        access.visible(TimelineEntry.objects.all()).values_list("public_id", "date", "title"),
        access.visible(FILES.model.objects.all()).values_list("public_id", "sha256"),
    )
    return {tuple(key): public_id.partition("#")[0] for rows in tables for public_id, *key in rows}


def _imported_before(access: Access) -> dict[str, str]:
    """What earlier imports put on pages that are still there, under any name: an edited note, or a forgotten fact."""
    owner = access.owner
    names = dict(visible_pages(access).values_list("identity", "public_id"))
    changes = Change.objects.applied().filter(owner=owner, kind="page")
    made = changes.filter(action="import").values_list("actor", "item", "identity", "undone_by")
    pages = {(actor, item): None if undone else names.get(identity) for actor, item, identity, undone in made}
    # Once a page's first change is purged, only its name is left to go by.
    older = set(names) - set(changes.filter(before__isnull=True).values_list("identity", flat=True))
    by_name = {names[identity]: names[identity] for identity in older}
    added = ImportItem.objects.filter(owner=owner, outcome=Outcome.ADDED).exclude(fingerprint="")
    return {
        fingerprint: name
        for fingerprint, address, actor in added.values_list("fingerprint", "address", "job__actor")
        if (name := pages.get((actor, address), by_name.get(address)))
    }
