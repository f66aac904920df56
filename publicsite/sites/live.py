"""Which release visitors get, and hiding it for a moderator."""

from dataclasses import dataclass

from django.utils import timezone

from accounts.models import User
from accounts.tenancy import owner_scope
from publicsite.sites.models import Release, Site
from publicsite.sites.storage import read_file

_SNAPSHOT_BYTES = 64 * 1024


@dataclass(frozen=True)
class Snapshot:
    release_id: str
    sha256: str
    # Every path, then the source of the pages and scripts as far as there is room. It is text, never to be run.
    text: str


def site_of(owner: User) -> Site:
    """The owner's site, or an unsaved one with no live release."""
    with owner_scope(owner.pk):
        return Site.objects.filter(owner=owner).select_related("live").first() or Site(owner=owner)


def shown_release(owner: User) -> Release | None:
    """The release that replaces the plain profile, unless a moderator has hidden it."""
    site = site_of(owner)
    return None if site.hidden_at else site.live


def set_site_hidden(owner: User, *, hidden: bool) -> None:
    with owner_scope(owner.pk):
        Site.objects.update_or_create(owner=owner, defaults={"hidden_at": timezone.now() if hidden else None})


def snapshot_of(owner: User, release: Release) -> Snapshot:
    """The release as text, to be kept with a report: the owner may delete the release afterwards."""
    sources = [path for path in release.files if path.lower().endswith((".html", ".htm", ".js", ".mjs"))]
    parts, room = ["\n".join(sorted(release.files))], _SNAPSHOT_BYTES
    for path in sorted(sources, key=lambda path: (path != "index.html", path.endswith("js"), path)):
        if room > 0:
            data = read_file(owner, release, path, most=room)
            room -= len(data)
            text = data.decode(errors="replace").replace("\0", "")
            parts.append(f"--- {path} ---\n{text}")
    return Snapshot(release.public_id, release.sha256, "\n\n".join(parts))
