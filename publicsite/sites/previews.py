"""Signed addresses that show a release, approved or not, for a short while."""

from datetime import datetime, timedelta

from django.core.signing import BadSignature, TimestampSigner
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Forbidden, NotFound
from accounts.models import User
from accounts.tenancy import owner_scope
from contexts.core.access import Access
from contexts.core.results import Result
from grants.models import Grant
from publicsite.sites.live import site_of
from publicsite.sites.models import Release
from publicsite.sites.origin import root_url
from publicsite.sites.selectors import obstacles, require_release

PREVIEW_LASTS = timedelta(minutes=15)

# No release id contains it, and it needs no escaping in a URL or a content security policy.
_SEPARATOR = "~"


class Preview(Result):
    url: str
    expires_at: datetime
    warnings: list[str]


def preview_site(access: Access, *, id: str) -> Preview:
    release = require_release(access, id)
    if not access.is_owner and site_of(access.owner).hidden_at:
        raise Forbidden(_("A moderator has hidden this site. Until it is reinstated, only its owner can preview it."))
    url = root_url(access.owner, preview_token(access, release))
    return Preview(url=url, expires_at=timezone.now() + PREVIEW_LASTS, warnings=obstacles(access))


def preview_token(access: Access, release: Release) -> str:
    return _signer(access.owner).sign(f"{release.public_id}.{access.author.pk}")


def is_preview_token(key: str) -> bool:
    return _SEPARATOR in key


def previewed_release(handle: str, token: str, *, max_age: timedelta = PREVIEW_LASTS) -> Release:
    """Checks the current rights of whoever made the token, so that revoking an agent ends its previews."""
    ended = NotFound(_("This preview has ended. Ask for a new one."))
    owners = User.objects.filter(handle=handle, suspended_at=None, is_active=True)
    owner = owners.first() if handle.isprintable() else None
    if owner is None:
        raise ended
    try:
        id, _dot, actor = _signer(owner).unsign(token, max_age=max_age).partition(".")
    except BadSignature:
        raise ended from None
    with owner_scope(owner.pk):
        release = Release.objects.filter(owner=owner, public_id=id).first()
    if release is None or not _may_preview(owner, int(actor)):
        raise ended
    release.owner = owner
    return release


def _may_preview(owner: User, actor_id: int) -> bool:
    if actor_id == owner.actor.pk:
        return True
    grant = Grant.objects.filter(actor=actor_id, site_write=True, revoked_at=None, paused_at=None).first()
    return grant is not None and not grant.is_expired and not site_of(owner).hidden_at


def _signer(owner: User) -> TimestampSigner:
    return TimestampSigner(salt=f"site-preview:{owner.pk}", sep=_SEPARATOR)
