"""Sign-in providers. Each is offered only if its client id is set."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured

from oneself_site.settings.environment import env


def _openid_app(provider_id: str, *, name: str, url: str, client_id: str, secret: str) -> dict[str, Any]:
    options = {"server_url": url.rstrip("/"), "oauth_pkce_enabled": True}
    return {"provider_id": provider_id, "name": name, "client_id": client_id, "secret": secret, "settings": options}


def _providers() -> dict[str, Any]:
    providers: dict[str, Any] = {}
    openid_apps = []
    if client_id := env.str("ONESELF_GOOGLE_CLIENT_ID", default=""):
        url, secret = "https://accounts.google.com", env.str("ONESELF_GOOGLE_SECRET")
        openid_apps.append(_openid_app("google", name="Google", url=url, client_id=client_id, secret=secret))
    if client_id := env.str("ONESELF_GITHUB_CLIENT_ID", default=""):
        providers["github"] = {"APPS": [{"client_id": client_id, "secret": env.str("ONESELF_GITHUB_SECRET")}]}
    if client_id := env.str("ONESELF_OIDC_CLIENT_ID", default=""):
        url, secret = env.str("ONESELF_OIDC_URL"), env.str("ONESELF_OIDC_SECRET")
        if not url.startswith(("https://", "http://")):
            raise ImproperlyConfigured("ONESELF_OIDC_URL must be the issuer's address, such as https://id.example.com.")
        name = env.str("ONESELF_OIDC_NAME", default="OpenID Connect")
        openid_apps.append(_openid_app("sso", name=name, url=url, client_id=client_id, secret=secret))
    return providers | ({"openid_connect": {"APPS": openid_apps}} if openid_apps else {})


SOCIALACCOUNT_PROVIDERS = _providers()
SOCIALACCOUNT_ADAPTER = "accounts.providers.ProviderAdapter"
SOCIALACCOUNT_FORMS = {"signup": "accounts.signup.forms.ProviderSignupForm"}
# A handle cannot be changed later, so the person always chooses it.
SOCIALACCOUNT_AUTO_SIGNUP = False
# A matching address never signs anyone in. A provider joins an account only from inside that account.
SOCIALACCOUNT_EMAIL_AUTHENTICATION = False
SOCIALACCOUNT_STORE_TOKENS = False
