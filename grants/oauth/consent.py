"""Asking the person, and recording their yes. It knows nothing of pages."""

import re
import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone
from oauth2_provider.settings import oauth2_settings
from oauthlib.common import Request, add_params_to_uri
from oauthlib.oauth2.rfc6749.errors import InvalidRequestError

from contexts.core.access import Access
from grants.credentials import digest
from grants.models import Grant
from grants.oauth import audiences
from grants.oauth.flows import FLOWS
from grants.oauth.models import CODE_GRANT, AuthorizationCode, Client, Connection
from grants.oauth.redirects import destination_of
from grants.services import Terms, make_grant, revoke_grant

_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")


@dataclass(frozen=True, kw_only=True)
class Asker:
    client: Client
    resources: list[str]
    # Empty in the device flow, where the answer goes to whoever holds the device code.
    destination: str = ""

    @property
    def publisher(self) -> str:
        """Anyone can start a device flow under any client's id, so there it vouches for nothing."""
        return self.client.publisher if self.destination else ""


def check_authorization(asked: Request) -> Asker:
    """Raises oauthlib's `FatalClientError` unless the redirect can be trusted with any other error."""
    FLOWS[CODE_GRANT].validate_authorization_request(asked)
    if asked.code_challenge_method != "S256" or not _CHALLENGE.fullmatch(asked.code_challenge):
        raise InvalidRequestError("Send a PKCE code_challenge with code_challenge_method=S256.")
    audiences.audience_of(asked.resources)
    return Asker(client=asked.client, resources=asked.resources, destination=destination_of(asked.redirect_uri))


def earlier_grant(access: Access, asker: Asker) -> Grant | None:
    """The last consent to the same asker that the owner did not take back."""
    # Many clients register anew for each consent. A name counts only if the answer goes to the same place.
    same = Q(connection__client=asker.client)
    if asker.destination and asker.client.name:
        same |= Q(connection__client__name=asker.client.name)
    grants = Grant.objects.filter(same, owner=access.owner, revoked_at=None, connection__destination=asker.destination)
    return grants.select_related("actor", "owner", "connection").order_by("-pk").first()


def approve(access: Access, asker: Asker, *, terms: Terms) -> Connection:
    earlier = earlier_grant(access, asker)
    if earlier and earlier.connection.ended_at:
        revoke_grant(access, id=earlier.public_id)
    return Connection.objects.create(
        grant=make_grant(access, kind=Grant.Kind.OAUTH, terms=terms),
        client=asker.client,
        destination=asker.destination,
        audience=audiences.audience_of(asker.resources),
    )


def issue_code(connection: Connection, asked: Request) -> str:
    code = secrets.token_urlsafe(32)
    AuthorizationCode.objects.create(
        code=digest(code),
        connection=connection,
        user=connection.grant.owner,
        application=connection.client,
        redirect_uri=asked.redirect_uri,
        code_challenge=asked.code_challenge,
        code_challenge_method=asked.code_challenge_method,
        expires=timezone.now() + timedelta(seconds=oauth2_settings.AUTHORIZATION_CODE_EXPIRE_SECONDS),
    )
    return code


def answer_url(asked: Request, **answer: str) -> str:
    """Every answer names its issuer (RFC 9207), so that a client cannot mistake it for another server's."""
    parameters = {**answer, "state": asked.state, "iss": settings.ONESELF_ORIGIN}
    return str(add_params_to_uri(asked.redirect_uri, [pair for pair in parameters.items() if pair[1]]))
