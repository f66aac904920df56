"""The three of oauthlib's flows that we offer, and how their tokens are made."""

from django.conf import settings
from oauthlib.oauth2 import AuthorizationCodeGrant, BearerToken, RefreshTokenGrant, RevocationEndpoint
from oauthlib.oauth2.rfc8628.grant_types import DeviceCodeGrant

from grants.oauth import tokens
from grants.oauth.models import CODE_GRANT, DEVICE_GRANT, REFRESH_GRANT
from grants.oauth.validator import Validator

_validator = Validator()

BEARER = BearerToken(
    _validator,
    token_generator=lambda request: tokens.new_token(tokens.ACCESS_PREFIX),
    refresh_token_generator=lambda request: tokens.new_token(tokens.REFRESH_PREFIX),
    expires_in=lambda request: settings.ONESELF_OAUTH_ACCESS_SECONDS,
)

FLOWS = {
    CODE_GRANT: AuthorizationCodeGrant(_validator),
    REFRESH_GRANT: RefreshTokenGrant(_validator),
    DEVICE_GRANT: DeviceCodeGrant(_validator),
}

REVOCATION = RevocationEndpoint(_validator)
