"""Extracts the text of each new file in a worker, and indexes it for search."""

from contextlib import suppress

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from accounts.errors import PayloadTooLarge
from accounts.jobs import background
from accounts.models import User
from accounts.quotas import charge, lock_account, require_room
from accounts.tenancy import owner_scope
from contexts.kinds.files import images
from contexts.kinds.files.formats import Format
from contexts.kinds.files.models import Extraction, File
from contexts.kinds.files.originals import read_original
from contexts.kinds.files.parsers import Outcome, Parsed
from contexts.kinds.files.parsers.sandbox import Limits, parse_in_sandbox
from contexts.search.index import Entry, drop_item, index_item

PENDING = "pending"

EXPLANATIONS = {
    PENDING: _("This file is still being read. Look again in a few seconds."),
    Outcome.READ: "",
    Outcome.TRUNCATED: _("This file is very long, so only its first part was read. Split it to have the rest."),
    Outcome.PARTLY_SCANNED: _("Some pages are scanned pictures, and their words could not be read."),
    Outcome.SCANNED: _("This is a scanned document: pictures with no text. Run OCR on it and upload the result."),
    Outcome.EMPTY: _("This file has no text in it."),
    Outcome.IMAGE: _("This is an image, so it has no text to read."),
    Outcome.ENCRYPTED: _("This file is encrypted with a password. Upload a copy without one to have it read."),
    Outcome.BROKEN: _("This file is broken or incomplete. Save it again and upload the new copy."),
    Outcome.TOO_COMPLEX: _("Reading this file took more time or memory than is allowed. Split it or save it again."),
}


@background(name="extract_file")
def read_file(owner_id: int, id: str) -> None:
    unread = File.objects.filter(owner_id=owner_id, public_id=id, extraction=None).select_related("owner")
    with owner_scope(owner_id):
        file = unread.first()
    if file is None:
        return
    outcome, text = parse(read_original(file.owner, id), file.format)
    with owner_scope(owner_id):
        lock_account(file.owner)
        if file := unread.filter(sha256=file.sha256).first():
            _keep(file, outcome, text)


def parse(data: bytes, format: Format) -> Parsed:
    if format.is_image:
        try:
            images.read_image(data, format)
        except images.BrokenImage:
            return Outcome.BROKEN, ""
        return Outcome.IMAGE, ""
    limits = Limits(
        characters=settings.ONESELF_FILE_TEXT_CHARACTERS,
        seconds=settings.ONESELF_PARSE_SECONDS,
        memory_bytes=settings.ONESELF_PARSE_MEMORY_BYTES,
    )
    return parse_in_sandbox(data, format, limits)


def refresh(file: File) -> None:
    """Index the file's name and any extracted text. Queue the extraction if it has not run yet."""
    text = Extraction.objects.filter(file=file).values_list("text", flat=True).first()
    _index(file, text or "")
    if text is None:
        read_file.enqueue(file.owner_id, file.public_id)


def forget_limits_met(owner: User) -> None:
    """Retry the files that hit an extraction limit, which the operator may have raised since."""
    cut_short = File.objects.filter(owner=owner, extraction__outcome__in=[Outcome.TOO_COMPLEX, Outcome.TRUNCATED])
    for file in cut_short:
        forget_text(file)


def forget_text(file: File) -> None:
    extractions = Extraction.objects.filter(file=file)
    charge(file.owner_id, size=-sum(extractions.values_list("size", flat=True)))
    extractions.delete()
    drop_item(file.owner_id, file.public_id)


def _keep(file: File, outcome: Outcome, text: str) -> None:
    extraction = Extraction.objects.create(
        owner=file.owner, file=file, outcome=outcome, text=text, size=len(text.encode())
    )
    charge(file.owner_id, size=extraction.size)
    # Passages that would overfill the account are left out: the file is still found by name and read whole.
    with suppress(PayloadTooLarge), transaction.atomic():
        _index(file, text)
        require_room(file.owner)


def _index(file: File, text: str) -> None:
    entry = Entry(file.public_id, "file", text if text.strip() else file.name, title=file.name)
    index_item(file.owner_id, file.public_id, source=file.source, tier=file.tier, entries=[entry])
