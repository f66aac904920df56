"""Making, listing, reading and deleting releases."""

import base64
import hashlib
from datetime import datetime
from functools import cache
from pathlib import Path

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts import objects
from accounts.addresses import absolute
from accounts.errors import Conflict, Invalid, NotFound
from accounts.quotas import charge, lock_account, require_room
from contexts.access import Access
from contexts.arguments import decode_base64, one_page_of, require_line
from contexts.items import random_id
from contexts.results import Listing, Result, Written
from publicsite.profiles import profile_of
from publicsite.sites.live import site_of
from publicsite.sites.models import Release
from publicsite.sites.packing import pack, zipped
from publicsite.sites.storing import discard_archive, read_archive, stored_name

_STARTER = Path(__file__).with_name("starter")


class ReleaseSummary(Result):
    id: str
    note: str
    file_count: int
    byte_size: int
    sha256: str
    created_at: datetime
    approved_at: datetime | None
    live: bool


class Releases(Listing):
    releases: list[ReleaseSummary]
    live_release_id: str | None
    url: str
    warnings: list[str]


class SiteSource(Result):
    filename: str
    files: list[str]
    archive_base64: str


class Released(Written):
    id: str
    sha256: str
    files: list[str]


def list_sites(access: Access, *, limit: int = 40, cursor: str | None = None) -> Releases:
    found, next_cursor = one_page_of(releases_of(access), limit=limit, cursor=cursor)
    live = site_of(access.owner).live
    return Releases(
        releases=[_summary(release, live=release == live) for release in found],
        live_release_id=live.public_id if live else None,
        url=absolute(profile_of(access.owner).path),
        warnings=obstacles(access),
        next_cursor=next_cursor,
    )


def get_site(access: Access, *, release_id: str | None = None) -> SiteSource:
    if release_id is None:
        name, paths, archive = "starter", list(_starter()), zipped(_starter())
    else:
        release = require_release(access, release_id)
        name, paths, archive = release.public_id, list(release.files), read_archive(access.owner, release)
    return SiteSource(filename=f"{name}.zip", files=sorted(paths), archive_base64=base64.b64encode(archive).decode())


def put_site(access: Access, *, archive_base64: str, note: str = "") -> Released:
    require_line(note, name="note", most=200, may_be_blank=True)
    packed = pack(_decoded(archive_base64))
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
    objects.put(stored_name(access.owner, release.public_id), packed.archive)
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


def releases_of(access: Access) -> QuerySet[Release]:
    return Release.objects.filter(owner=access.owner).select_related("author").order_by("-pk")


def require_release(access: Access, id: str) -> Release:
    release = releases_of(access).filter(public_id=id).first()
    if release is None:
        raise NotFound(_("There is no release “%(id)s”. list_sites names them.") % {"id": id[:80]})
    return release


def obstacles(access: Access) -> list[str]:
    """Why visitors would not see even a live release."""
    found = []
    if not profile_of(access.owner).is_on:
        found.append(_("The public profile is off. Until its owner turns it on, a site has no visitors and no data."))
    if site_of(access.owner).hidden_at:
        found.append(_("A moderator has hidden this site. No release is shown until it is reinstated."))
    return found


def _summary(release: Release, *, live: bool) -> ReleaseSummary:
    return ReleaseSummary(
        id=release.public_id,
        note=release.note,
        file_count=len(release.files),
        byte_size=release.byte_size,
        sha256=release.sha256,
        created_at=release.created_at,
        approved_at=release.approved_at,
        live=live,
    )


def _decoded(archive_base64: str) -> bytes:
    try:
        return decode_base64(archive_base64)
    except ValueError:
        message = _(
            "“archive_base64” is not base64. Encode the ZIP’s bytes, or send it as the multipart file “archive”."
        )
        raise Invalid(message) from None


@cache
def _starter() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in _STARTER.iterdir()}
