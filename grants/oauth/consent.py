"""Checking an authorization request and recording its approval. The pages are in `grants.views.consent`."""

import re
import secrets
from collections.abc import Collection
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
from grants.selectors import agents_of
from grants.services import Terms, make_grant, revoke_grant

_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")


@dataclass(frozen=True, kw_only=True)
class ConsentRequest:
    client: Client
    resources: list[str]
    # Empty in the device flow, where the answer goes to whoever holds the device code.
    destination: str = ""

    @property
    def publisher(self) -> str:
        """Empty in the device flow, because anyone can start one under any client's id."""
        return self.client.publisher if self.destination else ""


def check_authorization(query: Request) -> ConsentRequest:
    """Raises oauthlib's `FatalClientError` unless the redirect can be trusted with any other error."""
    FLOWS[CODE_GRANT].validate_authorization_request(query)
    if query.code_challenge_method != "S256" or not _CHALLENGE.fullmatch(query.code_challenge):
        raise InvalidRequestError("Send a PKCE code_challenge with code_challenge_method=S256.")
    audiences.audience_of(query.resources)
    return ConsentRequest(
        client=query.client, resources=query.resources, destination=destination_of(query.redirect_uri)
    )


def earlier_grants(access: Access, request: ConsentRequest) -> list[Grant]:
    """The owner's earlier consents to the same client that they have not revoked, newest first."""
    # Many clients register anew for each consent. A name counts only if the answer goes to the same place.
    same = Q(connection__client=request.client)
    if request.destination and request.client.name:
        same |= Q(connection__client__name=request.client.name)
    grants = agents_of(access).filter(same, revoked_at=None, connection__destination=request.destination)
    return list(grants.order_by("-pk"))


def approve(access: Access, request: ConsentRequest, *, terms: Terms, replacing: Collection[str] = ()) -> Connection:
    """Make the connection. Revoke the earlier ones whose ids are in `replacing`, and those that have ended."""
    for earlier in earlier_grants(access, request):
        if earlier.public_id in replacing or earlier.connection.ended_at:
            revoke_grant(access, id=earlier.public_id)
    return Connection.objects.create(
        grant=make_grant(access, kind=Grant.Kind.OAUTH, terms=terms),
        client=request.client,
        destination=request.destination,
        audience=audiences.audience_of(request.resources),
    )


def issue_code(connection: Connection, query: Request) -> str:
    code = secrets.token_urlsafe(32)
    AuthorizationCode.objects.create(
        code=digest(code),
        connection=connection,
        user=connection.grant.owner,
        application=connection.client,
        redirect_uri=query.redirect_uri,
        code_challenge=query.code_challenge,
        code_challenge_method=query.code_challenge_method,
        expires=timezone.now() + timedelta(seconds=oauth2_settings.AUTHORIZATION_CODE_EXPIRE_SECONDS),
    )
    return code


def answer_url(query: Request, **answer: str) -> str:
    """Every answer names its issuer (RFC 9207), so that a client cannot mistake it for another server's."""
    parameters = {**answer, "state": query.state, "iss": settings.ONESELF_ORIGIN}
    return str(add_params_to_uri(query.redirect_uri, [pair for pair in parameters.items() if pair[1]]))
