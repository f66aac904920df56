"""oauthlib's hooks, on our connections. The toolkit's base class authenticates clients and matches redirects."""

from typing import Any

from django.utils import timezone
from django.utils.crypto import constant_time_compare
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauthlib.common import Request
from oauthlib.oauth2.rfc6749.errors import InvalidGrantError
from oauthlib.oauth2.rfc8628.grant_types import DeviceCodeGrant

from accounts.ratelimit import count_call
from grants.credentials import digest
from grants.oauth import audiences, devices, tokens
from grants.oauth.models import CODE_GRANT, DEVICE_GRANT, REFRESH_GRANT, AuthorizationCode, Client, DeviceCode

TOKEN_REQUESTS_PER_MINUTE = 60


class Validator(OAuth2Validator):
    """Each `validate_…` that accepts a credential leaves its connection, locked, in `request.connection`."""

    def _check_secret(self, provided_secret: str, stored_secret: str) -> bool:
        # A public client has none, though some send an empty or a made-up one.
        return not stored_secret or constant_time_compare(digest(provided_secret), stored_secret)

    def validate_grant_type(self, client_id: str, grant_type: str, client: Client, request: Request) -> bool:
        return grant_type in client.grant_types

    def validate_response_type(self, client_id: str, response_type: str, client: Client, request: Request) -> bool:
        return response_type == "code" and CODE_GRANT in client.grant_types

    # Scopes mean nothing here: the rights come from the consent page.

    def get_default_scopes(self, client_id: str, request: Request) -> list[str]:
        return []

    def get_original_scopes(self, refresh_token: str, request: Request) -> list[str]:
        return []

    def validate_code(self, client_id: str, code: str, client: Client, request: Request) -> bool:
        found = (
            AuthorizationCode.objects.select_for_update()
            .filter(code=digest(code), application=client, expires__gt=timezone.now())
            .first()
        )
        request.authorization_code = found
        request.connection = found and tokens.lock_connection(found.connection_id)
        return request.connection is not None

    def get_code_challenge(self, code: str, request: Request) -> str:
        return str(request.authorization_code.code_challenge)

    def get_code_challenge_method(self, code: str, request: Request) -> str:
        return "S256"

    def get_default_redirect_uri(self, client_id: str, request: Request) -> str:
        # OAuth 2.1 lets a token request leave it out, because PKCE already ties the code to its client.
        if request.grant_type == CODE_GRANT:
            return str(request.authorization_code.redirect_uri)
        return str(super().get_default_redirect_uri(client_id, request))

    def confirm_redirect_uri(self, client_id: str, code: str, uri: str, client: Client, request: Request) -> bool:
        return bool(request.authorization_code.redirect_uri_allowed(uri))

    def invalidate_authorization_code(self, client_id: str, code: str, request: Request) -> None:
        request.authorization_code.delete()

    def validate_device_code(self, client_id: str, code: str, request: Request) -> str | None:
        device = DeviceCode.objects.select_for_update().filter(device_code=digest(code), client_id=client_id).first()
        if device is None:
            return None
        status = devices.poll(device)
        if status != DeviceCodeGrant.DEVICE_CODE_AUTHORIZED:
            return status
        request.scopes = []
        request.connection = device.connection_id and tokens.lock_connection(device.connection_id)
        return status if request.connection else None

    def validate_refresh_token(self, refresh_token: str, client: Client, request: Request) -> bool:
        request.connection = tokens.accept_refresh(refresh_token, client=client)
        return request.connection is not None

    def save_bearer_token(self, token: dict[str, Any], request: Request) -> None:
        connection = request.connection
        if not set(connection.audience) <= set(audiences.audience_of([])):
            raise InvalidGrantError("This site has moved since the person approved. Ask for consent again.")
        audience = audiences.narrow(
            connection.audience, resources=request.resources, handle=connection.grant.owner.handle
        )
        count_call(f"tokens:{connection.pk}", limit=TOKEN_REQUESTS_PER_MINUTE)
        tokens.store_pair(
            connection, access_token=token["access_token"], refresh_token=token["refresh_token"], audience=audience
        )
        token.pop("scope", None)
        if request.grant_type == REFRESH_GRANT:
            tokens.mark_exchanged(request.refresh_token)
        elif request.grant_type == DEVICE_GRANT:
            connection.device_codes.all().delete()
