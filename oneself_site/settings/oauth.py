"""OAuth: the lives of its tokens, its limits, and how django-oauth-toolkit is set up."""

from oneself_site.settings.environment import env

# Long, because every request checks the grant anyway.
ONESELF_OAUTH_ACCESS_SECONDS: int = env.int("ONESELF_OAUTH_ACCESS_SECONDS", 8 * 60 * 60)
ONESELF_OAUTH_REPLAY_SECONDS: int = env.int("ONESELF_OAUTH_REPLAY_SECONDS", 60)
ONESELF_OAUTH_DEVICE_SECONDS: int = env.int("ONESELF_OAUTH_DEVICE_SECONDS", 15 * 60)
ONESELF_OAUTH_UNUSED_CLIENT_DAYS: int = env.int("ONESELF_OAUTH_UNUSED_CLIENT_DAYS", 30)
# By address. A hosted assistant registers all of its users from a few.
ONESELF_OAUTH_REGISTRATIONS_PER_MINUTE: int = env.int("ONESELF_OAUTH_REGISTRATIONS_PER_MINUTE", 30)
ONESELF_OAUTH_CODE_ENTRIES_PER_HOUR: int = env.int("ONESELF_OAUTH_CODE_ENTRIES_PER_HOUR", 30)
# Off for a server that cannot reach the internet, so that clients register dynamically instead.
ONESELF_OAUTH_CLIENT_DOCUMENTS: bool = env.bool("ONESELF_OAUTH_CLIENT_DOCUMENTS", default=True)

OAUTH2_PROVIDER_APPLICATION_MODEL = "oauth.Client"
OAUTH2_PROVIDER_GRANT_MODEL = "oauth.AuthorizationCode"
OAUTH2_PROVIDER_DEVICE_GRANT_MODEL = "oauth.DeviceCode"
OAUTH2_PROVIDER_ACCESS_TOKEN_MODEL = "oauth.AccessToken"
OAUTH2_PROVIDER_REFRESH_TOKEN_MODEL = "oauth.RefreshToken"
OAUTH2_PROVIDER_ID_TOKEN_MODEL = "oauth.IDToken"
# Every model of the toolkit is swapped for one of ours, which leaves its migrations nothing to do.
MIGRATION_MODULES = {"oauth2_provider": None}

OAUTH2_PROVIDER = {
    "OAUTH2_VALIDATOR_CLASS": "grants.oauth.validator.Validator",
    "ALLOW_LOCALHOST_LOOPBACK": True,
    # `grants.oauth.redirects` adds loopback addresses and app schemes.
    "ALLOWED_REDIRECT_URI_SCHEMES": ["https"],
    "AUTHORIZATION_CODE_EXPIRE_SECONDS": 5 * 60,
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
    "COMPLIANT_BCP_RFC9700_ACCESS_TOKEN_TRANSPORT": True,
    "COMPLIANT_BCP_RFC9700_AUTHZ_RESPONSE_ISS": True,
    "COMPLIANT_BCP_RFC9700_IMPLICIT_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PASSWORD_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PKCE_METHOD": True,
    "COMPLIANT_BCP_RFC9700_TOKEN_STORAGE": True,
}
