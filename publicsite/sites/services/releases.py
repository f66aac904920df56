"""Making and deleting releases."""

import hashlib

from django.utils.translation import gettext as _

from accounts import object_storage
from accounts.errors import Conflict, Invalid
from accounts.quotas import charge, lock_account, require_room
from contexts.core.access import Access
from contexts.core.arguments import decode_base64, require_line
from contexts.core.items import random_id
from contexts.core.results import Written
from publicsite.sites.archives import pack
from publicsite.sites.live import site_of
from publicsite.sites.models import Release
from publicsite.sites.selectors import releases_of, require_release
from publicsite.sites.storage import discard_archive, stored_name


class Released(Written):
    id: str
    sha256: str
    files: list[str]


def put_site(access: Access, *, archive_base64: str, note: str = "") -> Released:
    return add_release(access, archive=_decoded(archive_base64), note=note)


def add_release(access: Access, *, archive: bytes, note: str) -> Released:
    require_line(note, name="note", most=200, may_be_blank=True)
    packed = pack(archive)
    sha256, size = hashlib.sha256(packed.archive).hexdigest(), len(packed.archive)
    known = {"sha256": sha256, "files": sorted(packed.sizes), "warnings": packed.warnings}
    lock_account(access.owner)
    if twin := releases_of(access).filter(sha256=sha256).first():
        return Released.model_validate({"status": "duplicate", "id": twin.public_id, **known})
    require_room(access.owner, size=size)
    release = Release.objects.create(
        owner=access.owner,
        public_id=random_id("release"),
        author=access.author,
        note=note.strip(),
        sha256=sha256,
        byte_size=size,
        files=packed.sizes,
        inline_scripts=packed.inline_scripts,
    )
    charge(access.owner.pk, size=size)
    # Last, so that if storage refuses, nothing is left behind.
    object_storage.put(stored_name(access.owner, release.public_id), packed.archive)
    return Released.model_validate({"status": "saved", "id": release.public_id, **known})


def delete_release(access: Access, *, id: str) -> None:
    access.require_owner()
    lock_account(access.owner)
    release = require_release(access, id)
    if release == site_of(access.owner).live:
        raise Conflict(_("This release is live. Take the site down, or put another release live, and then delete it."))
    release.delete()
    charge(access.owner.pk, size=-release.byte_size)
    discard_archive.enqueue(access.owner.pk, id)


def _decoded(archive_base64: str) -> bytes:
    try:
        return decode_base64(archive_base64)
    except ValueError:
        message = _(
            "“archive_base64” is not base64. Encode the ZIP’s bytes, or send it as the multipart file “archive”."
        )
        raise Invalid(message) from None
