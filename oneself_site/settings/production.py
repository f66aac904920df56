"""With ONESELF_PRODUCTION on, an instance insists on HTTPS, and refuses to start if a setting is unsafe."""

from collections.abc import Iterator as _Iterator
from urllib.parse import urlsplit as _urlsplit

from django.core.exceptions import ImproperlyConfigured

from oneself_site.settings import monitoring as _monitoring
from oneself_site.settings import services as _services
from oneself_site.settings.environment import env

ONESELF_PRODUCTION: bool = env.bool("ONESELF_PRODUCTION", default=False)

_origin = _urlsplit(_services.ONESELF_ORIGIN)


def _dangers() -> _Iterator[str]:
    secret = env.str("ONESELF_SECRET_KEY", default="")
    if len(secret) < 50 or len(set(secret)) < 5:
        yield "ONESELF_SECRET_KEY must be 50 or more random characters. Make one with `openssl rand -hex 32`."
    if not env.str("ONESELF_ORIGIN", default=""):
        yield "ONESELF_ORIGIN must be the address that people use, such as https://oneself.example.com."
    elif _origin.scheme == "http" and _origin.hostname not in ("localhost", "127.0.0.1", "::1"):
        yield "ONESELF_ORIGIN must start with https://, unless it is localhost."
    if _origin.scheme == "https" and not _monitoring.ONESELF_TRUSTED_PROXIES:
        yield "ONESELF_TRUSTED_PROXIES must list the address of the proxy that provides HTTPS."
    if any(network.endswith("/0") for network in _monitoring.ONESELF_TRUSTED_PROXIES):
        yield "ONESELF_TRUSTED_PROXIES must not cover every address, or any client could claim to be another."
    if "*" in _services.ALLOWED_HOSTS:
        yield "ONESELF_ALLOWED_HOSTS must name its hosts, not `*`."
    if _services.DEBUG or _monitoring.ONESELF_LOG_UNREDACTED:
        yield "ONESELF_DEBUG and ONESELF_LOG_UNREDACTED must be off, since both show private text."
    if _services.ONESELF_SENDS_MAIL and ".smtp." not in _services.EMAIL_BACKEND:
        yield "EMAIL_URL must name an SMTP server, since mail holds links that reset passwords."
    if 0 < len(_monitoring.ONESELF_METRICS_TOKEN) < 20:
        yield "ONESELF_METRICS_TOKEN must be 20 or more characters, or empty to turn metrics off."


if ONESELF_PRODUCTION:
    if _found := list(_dangers()):
        raise ImproperlyConfigured("\n- ".join(["OneSelf will not start with these settings:", *_found]))
    DATABASES = {"default": {**_services.DATABASES["default"], "REFUSE_UNSAFE_ROLE": True}}

if ONESELF_PRODUCTION and _origin.scheme == "https":
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _origin.netloc
    # Probes and scrapers reach a process directly, without the proxy.
    SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz|metrics)$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Preloading binds a whole domain for years, which only that domain's owner can decide.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]
