"""What the owner does with an import: begin, confirm, stop or discard it."""

from datetime import timedelta
from typing import IO

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts import object_storage
from accounts.errors import Conflict, Invalid
from accounts.models import Actor, User
from contexts.core.access import Access
from contexts.core.items import random_id
from contexts.features.imports import uploads, zipnames
from contexts.features.imports.models import Import
from contexts.features.imports.selectors import Outcome, Status, imports_of, require_status
from contexts.features.imports.services.preview import read_upload
from contexts.features.imports.services.run import drop_upload, finish, run_imports
from contexts.features.sources.services import sources_add

# An upload is not charged to the account, so only a few may wait, and not for long.
MOST_UNCONFIRMED = 5
KEPT_UNCONFIRMED = timedelta(days=7)


def new_import(access: Access, *, name: str) -> Import:
    access.require_owner()
    name = zipnames.readable(name)[-255:]
    language = translation.get_language() or "en"
    return Import.objects.create(owner=access.owner, public_id=random_id("imp"), name=name, language=language)


def begin_import(access: Access, *, upload: IO[bytes], name: str) -> Import:
    """Store the upload for a worker to read."""
    uploads.require_size(access.owner, upload, upload.seek(0, 2))
    if imports_of(access).filter(status__in=(Status.READING, Status.READY)).count() >= MOST_UNCONFIRMED:
        message = _("%(count)d imports are waiting for you already. Confirm or discard one of them first.")
        raise Conflict(message % {"count": MOST_UNCONFIRMED})
    job = new_import(access, name=name)
    uploads.store(job, uploads.ORIGINAL, upload)
    read_upload.enqueue(access.owner.pk, job.public_id)
    return job


def confirm(access: Access, job: Import) -> None:
    require_status(job, Status.READY)
    if job.source and job.is_vault:
        raise Invalid(_("A OneSelf export keeps its own sources. Import it without choosing one."))
    if not job.rows.filter(outcome=Outcome.WAITING).exists():
        raise Invalid(_("Nothing is ticked. Tick something, or discard this import."))
    job.actor = Actor.objects.create(owner=access.owner, kind=Actor.Kind.IMPORT, label=_label(job))
    if job.source:
        job.source = sources_add(Access.of_owner(access.owner, actor=job.actor), id=job.source).id
    job.status = Status.RUNNING
    job.save(update_fields=["actor", "source", "status"])
    run_imports.enqueue(access.owner.pk)


def stop(job: Import) -> None:
    """What is imported so far stays, and can be undone."""
    if job.status == Status.RUNNING:
        finish(job)


def discard(job: Import) -> None:
    require_status(job, Status.READING, Status.READY, Status.FAILED)
    drop_upload.enqueue(job.owner_id, job.public_id)
    job.delete()


def tidy_imports(owner: User) -> None:
    """Discard what nobody confirmed, and remove any upload whose import was never recorded."""
    long_ago = timezone.now() - KEPT_UNCONFIRMED
    imports = Import.objects.filter(owner=owner)
    for job in imports.select_for_update().filter(actor=None, created_at__lt=long_ago):
        discard(job)
    in_use = set(imports.exclude(status=Status.DONE).values_list("public_id", flat=True))
    for path, written in object_storage.contents(uploads.folder_of(owner)).items():
        if written < long_ago and (public_id := path.partition("/")[0]) not in in_use:
            drop_upload.enqueue(owner.pk, public_id)


def _label(job: Import) -> str:
    return (_("Import of %(name)s") % {"name": job.name})[:100]
