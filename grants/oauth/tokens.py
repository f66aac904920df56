"""A connection's tokens: issuing, finding, rotating and ending them."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from contexts.core.sql_cache import Clock, compiled
from grants.credentials import digest
from grants.models import Grant
from grants.oauth import audiences
from grants.oauth.emails import mail_about_replay
from grants.oauth.models import AccessToken, Client, Connection, RefreshToken

ACCESS_PREFIX = "osa_"
REFRESH_PREFIX = "osr_"


def new_token(prefix: str) -> str:
    return prefix + secrets.token_urlsafe(32)


def find_grant(token: str, path: str) -> Grant | None:
    if not token.startswith(ACCESS_PREFIX):
        return None
    found = _live_token.first(digest(token))
    return found.connection.grant if found and audiences.reaches(found.resource, path) else None


@compiled
def _live_token(checksum: str) -> QuerySet[AccessToken]:
    tokens = AccessToken.objects.select_related("connection__grant__owner", "connection__grant__actor")
    return tokens.filter(token_checksum=checksum, expires__gt=Clock(), application__blocked_at=None)


def lock_connection(connection_id: int) -> Connection | None:
    """The connection, if it may still have tokens. Everything that issues or ends them waits for this lock."""
    rows = Connection.objects.select_related("grant__owner").select_for_update(of=["self"])
    connection = rows.filter(pk=connection_id, ended_at=None, grant__revoked_at=None).first()
    return connection if connection and not connection.grant.is_expired else None


def store_pair(connection: Connection, *, access_token: str, refresh_token: str, audience: list[str]) -> None:
    shared = {"connection": connection, "user_id": connection.grant.owner_id, "application_id": connection.client_id}
    expires = timezone.now() + timedelta(seconds=settings.ONESELF_OAUTH_ACCESS_SECONDS)
    AccessToken.objects.create(token_checksum=digest(access_token), expires=expires, resource=audience, **shared)
    RefreshToken.objects.create(token_checksum=digest(refresh_token), **shared)


def accept_refresh(token: str, *, client: Client) -> Connection | None:
    """The connection that a refresh token may renew. A late replay ends that connection instead.

    Terminals that share a token refresh it at the same moment, so for a short while each gets a pair of its own.
    Earlier access tokens run to their expiry for the same reason.
    """
    found = RefreshToken.objects.filter(token_checksum=digest(token), application=client).first()
    connection = lock_connection(found.connection_id) if found else None
    if found is None or connection is None:
        return None
    grace = timedelta(seconds=settings.ONESELF_OAUTH_REPLAY_SECONDS)
    # Asked again under the lock, since another request may have exchanged it meanwhile.
    if RefreshToken.objects.filter(pk=found.pk, revoked__lte=timezone.now() - grace).exists():
        _end(connection, Connection.Ending.REPLAYED)
        mail_about_replay.enqueue(connection.grant.owner_id, connection.grant.public_id)
        return None
    return connection


def mark_exchanged(token: str) -> None:
    RefreshToken.objects.filter(token_checksum=digest(token), revoked=None).update(revoked=timezone.now())


def revoke(token: str, *, client: Client) -> None:
    """RFC 7009: an access token goes alone, and a refresh token takes the connection's others with it."""
    AccessToken.objects.filter(token_checksum=digest(token), application=client).delete()
    for connection in Connection.objects.select_for_update(of=["self"]).filter(
        refresh_tokens__token_checksum=digest(token), client=client, ended_at=None
    ):
        _end(connection, Connection.Ending.SIGNED_OUT)


def _end(connection: Connection, ending: Connection.Ending) -> None:
    Connection.objects.filter(pk=connection.pk).update(ended_at=timezone.now(), ending=ending)
    connection.refresh_tokens.all().delete()
    connection.access_tokens.all().delete()
