"""From a credential to an `Access`. Nothing is cached, so a revocation holds on the very next request."""

import hashlib
from collections.abc import Callable, Mapping
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from accounts.errors import Forbidden, Unauthorized
from accounts.ratelimit import count_call
from contexts.core.access import Access
from grants.models import Grant

# Takes a token and the path that it was sent to. Gives its grant, with `owner` and `actor` selected, or None.
Finder = Callable[[str, str], Grant | None]

LAST_USE_PRECISION = timedelta(minutes=1)

_finders: list[Finder] = []


def accept_tokens(finder: Finder) -> None:
    """Register a kind of token. Call it from an app's `ready`."""
    _finders.append(finder)


def digest(token: str) -> str:
    """Tokens are long and random, so a fast hash keeps them as safe as a slow one would."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def token_in(headers: Mapping[str, str]) -> str | None:
    scheme, _, token = headers.get("authorization", "").strip().partition(" ")
    if scheme.lower() in ("bearer", "apikey") and token.strip():
        return token.strip()
    return headers.get("x-api-key", "").strip() or None


def authenticate(token: str | None, *, path: str, handle: str | None = None) -> Access:
    """The rights behind a token, for one call. REST takes the same two steps in DRF's classes."""
    if token is None:
        raise missing_credential()
    grant = active_grant(token, path=path, handle=handle)
    record_call(grant)
    return grant.access


def missing_credential() -> Unauthorized:
    return Unauthorized("Send a key or an OAuth token as “Authorization: Bearer …”.")


def active_grant(token: str, *, path: str, handle: str | None = None) -> Grant:
    """On an address with a handle, only that person's tokens count."""
    grant = next(filter(None, (finder(token, path) for finder in _finders)), None)
    if grant is None or (handle is not None and grant.owner.handle != handle.lower()):
        raise Unauthorized("This key or token is not valid here. Check it and the address, or connect again.")
    _require_active(grant)
    return grant


def admit(grant: Grant) -> Access:
    """The grant's rights for one call, if it is in force and within its rate."""
    _require_active(grant)
    record_call(grant)
    return grant.access


def _require_active(grant: Grant) -> None:
    if grant.revoked_at is not None:
        raise Unauthorized("The owner has revoked this connection. Ask them to connect again.")
    if grant.is_expired:
        raise Unauthorized("This connection has expired. Ask the owner to extend it or to connect again.")
    # Not 401, which would make a client throw its tokens away and ask for consent again.
    if grant.paused_at is not None:
        raise Forbidden("The owner has paused this connection. They can resume it on their Connections page.")
    if grant.owner.is_suspended or not grant.owner.is_active:
        raise Forbidden("This account is suspended. Its owner can sign in to read why.")


def record_call(grant: Grant) -> None:
    """Count a call against the grant's rate limit, and note when it was last used."""
    count_call(grant.public_id, limit=settings.ONESELF_CALLS_PER_MINUTE)
    now = timezone.now()
    if grant.last_used_at is None or now - grant.last_used_at > LAST_USE_PRECISION:
        Grant.objects.filter(pk=grant.pk).update(last_used_at=now)
