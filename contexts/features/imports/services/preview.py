"""The first half of an import: reading the upload into rows that the owner can review. It changes no content."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import asdict

from django.conf import settings
from django.db import OperationalError
from django.db.models import F
from django.utils import translation
from django.utils.translation import gettext as _

from accounts import object_storage
from accounts.errors import Invalid, PayloadTooLarge, Refusal, Unavailable
from accounts.jobs import NotYet, background
from accounts.quotas import byte_quota, passage_quota
from accounts.tenancy import owner_scope
from contexts.core.access import Access, Tier
from contexts.features.imports import sensitive, uploads
from contexts.features.imports.archive import Archive
from contexts.features.imports.deduplication import fact_fingerprint, fingerprint_of, mark_known
from contexts.features.imports.models import Import, ImportItem
from contexts.features.imports.plan import PlanItem, PlannedEntry, PlannedFact, PlannedPage, Skipped, one_line
from contexts.features.imports.readers.registry import Reading
from contexts.features.imports.services.conflicts import mark_conflicts
from contexts.features.vault.services.merge import Merge
from contexts.kinds.files.services.uploads import examine
from contexts.search.classifier import classify_texts

logger = logging.getLogger(__name__)

MOST_READINGS = 3
_ROWS_AT_ONCE = 100
_CHARACTERS_AT_ONCE = 2_000_000
_COLUMNS = ("origin", "title", "source", "slug", "remark")


class _Discarded(Exception):
    """The owner discarded the import while it was being read."""


@background(name="plan_import", queue="bulk")
def read_upload(owner_id: int, public_id: str) -> None:
    unread = Import.objects.filter(owner_id=owner_id, public_id=public_id, status=Import.Status.READING)
    with owner_scope(owner_id):
        unread.update(readings=F("readings") + 1)
        job = unread.select_related("owner").first()
    if job is None:
        return
    try:
        make_plan(job, uploads.stored(job, uploads.ORIGINAL))
    except Unavailable as error:
        with owner_scope(owner_id):
            unread.update(readings=F("readings") - 1)
        raise NotYet from error


def make_plan(job: Import, upload: AbstractContextManager[Archive]) -> None:
    """Leaves the import ready or failed. Starting again after a crash is safe."""
    with translation.override(job.language):
        try:
            if job.readings > MOST_READINGS:
                raise Invalid(_("Reading this file stopped the worker several times. Try it in smaller parts."))
            with upload as archive:
                _plan(job, archive)
        except (Unavailable, OperationalError):
            raise
        except _Discarded:
            job.status = Import.Status.FAILED
        except Refusal as refusal:
            _fail(job, refusal.message)
        except Exception:
            logger.exception("Import %s could not be read.", job.public_id)
            _fail(job, _("Something went wrong while reading this file, and nothing was imported. Tell the operator."))
    folder = uploads.folder_of(job.owner, job.public_id)
    if job.status == Import.Status.FAILED:
        object_storage.remove_folder(folder)
    else:
        object_storage.remove(f"{folder}/{uploads.ORIGINAL}")


def _plan(job: Import, archive: Archive) -> None:
    if not archive.entries and not archive.refused:
        raise Invalid(_("There are no files in it."))
    with owner_scope(job.owner_id):
        job.rows.delete()
    job.is_vault = uploads.is_vault(archive)
    if job.is_vault:
        job.formats = ["OneSelf"]
        job.warnings = [_("Connections and share links do not move, and an import never turns your profile on.")]
        _save_rows(job, _vault_rows(job, archive))
        uploads.keep(job, archive.entries)
    else:
        reading = Reading(archive)
        job.formats = reading.formats
        _save_rows(job, (_row(job, archive, item) for item in reading.items()))
        job.warnings = reading.warnings
        with owner_scope(job.owner_id):
            paths = set(job.rows.filter(kind=ImportItem.Kind.FILE).values_list("origin", flat=True))
        if paths:
            uploads.keep(job, (entry for entry in archive.entries if entry.path in paths))
    with owner_scope(job.owner_id):
        _lock(job)
        mark_known(job)
        mark_conflicts(job)
        job.status = Import.Status.READY
        job.save(update_fields=["status", "formats", "is_vault", "warnings"])


def _save_rows(job: Import, rows: Iterator[ImportItem]) -> None:
    room = passage_quota(job.owner) + settings.ONESELF_IMPORT_ENTRIES
    text_room = 2 * byte_quota(job.owner)
    for batch in _batches(rows):
        room -= len(batch)
        text_room -= sum(map(_characters, batch))
        if room < 0 or text_room < 0:
            raise PayloadTooLarge(_("It holds more than an account can. Import a part of it."))
        if not job.is_vault:
            _file_sensitive_facts(batch)
        for row in batch:
            if row.content.get("user_id"):
                row.content["as_read"] = [row.is_doubtful, row.remark]
        with owner_scope(job.owner_id):
            _lock(job)
            ImportItem.objects.bulk_create(batch)


def _file_sensitive_facts(rows: list[ImportItem]) -> None:
    """Ask the classifier about the owner's facts that are still bound for `profile`. It embeds: hold no transaction."""
    facts = [row for row in rows if row.kind == ImportItem.Kind.FACT and row.source == "profile"]
    facts = [row for row in facts if row.content["user_id"] or not row.content["entity"]]
    for row, labels in zip(facts, classify_texts([row.title for row in facts]), strict=True):
        if labels and labels.sensitive_source:
            row.source = labels.sensitive_source
            row.remark = f"{row.remark} {sensitive.remark_for(row.source)}".strip()


def _batches(rows: Iterator[ImportItem]) -> Iterator[list[ImportItem]]:
    batch, characters = [], 0
    for row in rows:
        batch.append(row)
        characters += _characters(row)
        if len(batch) == _ROWS_AT_ONCE or characters > _CHARACTERS_AT_ONCE:
            yield batch
            batch, characters = [], 0
    yield batch


def _characters(row: ImportItem) -> int:
    return len(row.title) + len(row.content.get("markdown", ""))


def _lock(job: Import) -> None:
    if not Import.objects.select_for_update().filter(owner=job.owner, pk=job.pk).values_list("pk").first():
        raise _Discarded


def _fail(job: Import, message: str) -> None:
    job.status, job.error = Import.Status.FAILED, message
    with owner_scope(job.owner_id):
        job.rows.delete()
        Import.objects.filter(owner=job.owner, pk=job.pk).update(status=job.status, error=job.error)


def _row(job: Import, archive: Archive, item: PlanItem) -> ImportItem:
    if isinstance(item, Skipped):
        return _skipped(job, item.origin, item.reason)
    content = asdict(item)
    row = ImportItem(owner=job.owner, job=job, tier=Tier.named(content.pop("tier")), content=content)
    for column in _COLUMNS:
        setattr(row, column, content.pop(column))
    if not content.pop("is_ticked"):
        row.outcome, row.is_doubtful = ImportItem.Outcome.UNTICKED, True
    if isinstance(item, PlannedPage):
        row.kind, row.fingerprint = ImportItem.Kind.PAGE, fingerprint_of(item.slug, item.markdown)
    elif isinstance(item, PlannedFact):
        row.kind, row.fingerprint = ImportItem.Kind.FACT, fact_fingerprint(job.owner, row)
    elif isinstance(item, PlannedEntry):
        row.kind, row.fingerprint = ImportItem.Kind.ENTRY, fingerprint_of(item.date, item.title)
    else:
        try:
            data = uploads.read_entry(archive, item.origin, settings.ONESELF_FILE_BYTES)
            examine(data, filename=item.title)
        except Refusal as refusal:
            return _skipped(job, item.origin, refusal.message)
        row.kind, row.fingerprint = ImportItem.Kind.FILE, hashlib.sha256(data).hexdigest()
    return row


def _vault_rows(job: Import, archive: Archive) -> Iterator[ImportItem]:
    for proposal in Merge(uploads.vault_in(archive), Access.of_owner(job.owner)).proposals():
        item = proposal.item
        if item.problem:
            yield _skipped(job, item.key, item.problem)
            continue
        row = ImportItem(owner=job.owner, job=job, kind=item.kind, origin=item.key, tier=item.tier)
        row.title, row.source, row.remark = (
            one_line(item.title)[:500],
            one_line(item.source)[:80],
            one_line(proposal.remark),
        )
        row.conflict_with, row.resolution = proposal.conflict_with, proposal.resolution
        if proposal.is_known:
            row.outcome, row.remark = ImportItem.Outcome.KNOWN, _("You have this already.")
        elif proposal.is_doubtful:
            row.outcome, row.is_doubtful = ImportItem.Outcome.UNTICKED, True
        yield row
    yield from (_skipped(job, refused.path, refused.reason) for refused in archive.refused)


def _skipped(job: Import, origin: str, reason: str) -> ImportItem:
    outcome = ImportItem.Outcome.SKIPPED
    return ImportItem(owner=job.owner, job=job, outcome=outcome, origin=origin, remark=one_line(reason))
