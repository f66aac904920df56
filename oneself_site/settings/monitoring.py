"""Logs, metrics, and whose word to take for a client's address."""

import ipaddress

from django.core.exceptions import ImproperlyConfigured

from oneself_site.settings.environment import env

ONESELF_METRICS_TOKEN: str = env.str("ONESELF_METRICS_TOKEN", default="")

try:
    ONESELF_TRUSTED_PROXIES: list[str] = [
        str(ipaddress.ip_network(proxy.strip())) for proxy in env.list("ONESELF_TRUSTED_PROXIES", default=[])
    ]
except ValueError as _error:
    raise ImproperlyConfigured(
        f"ONESELF_TRUSTED_PROXIES must list addresses or networks, such as 127.0.0.1,10.0.0.0/8: {_error}."
    ) from None

_level = env.one_of("ONESELF_LOG_LEVEL", ["DEBUG", "INFO", "WARNING", "ERROR"], default="INFO")

# Unredacted logs quote errors in full, and so can hold private text. They are for development.
ONESELF_LOG_UNREDACTED: bool = env.bool("ONESELF_LOG_UNREDACTED", default=env.bool("ONESELF_DEBUG", False))

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "oneself_site.monitoring.logs.JsonFormatter", "redact": not ONESELF_LOG_UNREDACTED}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json", "level": _level}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Without this, Django would mail each failed request, its form fields included, to ADMINS.
        "django": {"handlers": [], "level": "WARNING"},
        # The request log already has a line for every refusal.
        "django.request": {"level": "ERROR"},
        "uvicorn.error": {"level": _level},
        **{
            package: {"level": _level}
            for package in (
                *("accounts", "agent_api", "contexts", "grants"),
                *("mcp_gateway", "oneself_site", "publicsite"),
            )
        },
    },
}
