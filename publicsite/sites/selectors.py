"""Listing and reading releases."""

import base64
from datetime import datetime
from functools import cache
from pathlib import Path

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.addresses import absolute
from accounts.errors import NotFound
from contexts.core.access import Access
from contexts.core.arguments import one_page_of
from contexts.core.results import Listing, Result
from publicsite.selectors.profiles import profile_of
from publicsite.sites.archives import zipped
from publicsite.sites.live import site_of
from publicsite.sites.models import Release
from publicsite.sites.storage import read_archive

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


@cache
def _starter() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in _STARTER.iterdir()}
