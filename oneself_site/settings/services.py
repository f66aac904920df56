"""Where the instance lives and what it talks to. Each URL in the environment replaces an embedded part."""

import secrets
from pathlib import Path
from typing import Any

from oneself_site.local import layout as _layout
from oneself_site.settings import addresses as _addresses
from oneself_site.settings.environment import env

ONESELF_DATA_DIR: Path = _layout.data_dir()
ONESELF_CACHE_DIR: Path = _layout.cache_dir()
_embedded = _layout.Layout(ONESELF_DATA_DIR)


def _saved_by_up(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""


DEBUG: bool = env.bool("ONESELF_DEBUG", default=False)
# The throwaway key serves tools that sign nothing, such as makemigrations. Production refuses it.
SECRET_KEY: str = (
    env.str("ONESELF_SECRET_KEY", default="") or _saved_by_up(_embedded.secret_key) or secrets.token_urlsafe(50)
)

ONESELF_ORIGIN: str = _addresses.clean_origin(
    env.str("ONESELF_ORIGIN", default="") or _saved_by_up(_embedded.origin) or "http://localhost:8000"
)
# Loopback names stay allowed for health checks. No URL is ever made from the Host header.
ALLOWED_HOSTS: list[str] = [
    _addresses.host_of(ONESELF_ORIGIN),
    *("localhost", "127.0.0.1", "[::1]"),
    *env.list("ONESELF_ALLOWED_HOSTS", default=[]),
]
CSRF_TRUSTED_ORIGINS: list[str] = [ONESELF_ORIGIN]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = ONESELF_ORIGIN.startswith("https://")

ONESELF_DATABASE_URL: str = env.str("DATABASE_URL", default=_embedded.database_url())
_database = _addresses.database(ONESELF_DATABASE_URL)
DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        **_database,
        "ENGINE": "oneself_site.database",
        "OPTIONS": {
            "connect_timeout": 3,
            **_database["OPTIONS"],
            "pool": {
                "min_size": 1,
                "max_size": env.int("ONESELF_DATABASE_CONNECTIONS", default=20),
                "timeout": 5,
                # Its pauses double as it retries. Giving up early lets the next request try at once.
                "reconnect_timeout": 2,
            },
        },
    }
}

REDIS_URL: str = env.str("REDIS_URL", default=_embedded.redis_url())

# In the database, because the limits on sign-in live here and must hold while Redis is down.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "oneself_cache",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}

STORAGES: dict[str, dict[str, Any]] = {
    "default": _addresses.storage_backend(env.str("ONESELF_STORAGE_URL", default=str(_embedded.storage))),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

ONESELF_SENDS_MAIL: bool = bool(env.str("EMAIL_URL", default=""))
# Never the console by default: a mail can hold a link that resets a password, and the console is a log.
_mail = env.email_url("EMAIL_URL", default="dummymail://")
EMAIL_BACKEND: str = _mail["EMAIL_BACKEND"]
EMAIL_HOST: str = _mail["EMAIL_HOST"] or "localhost"
EMAIL_PORT: int = _mail["EMAIL_PORT"] or 25
EMAIL_HOST_USER: str = _mail["EMAIL_HOST_USER"] or ""
EMAIL_HOST_PASSWORD: str = _mail["EMAIL_HOST_PASSWORD"] or ""
EMAIL_USE_TLS: bool = _mail.get("EMAIL_USE_TLS", False)
EMAIL_USE_SSL: bool = _mail.get("EMAIL_USE_SSL", False)
EMAIL_FILE_PATH: str = _mail["EMAIL_FILE_PATH"]
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL: str = env.str("ONESELF_MAIL_FROM", default=f"OneSelf <oneself@{ALLOWED_HOSTS[0]}>")

CELERY_BROKER_URL: str = _addresses.broker_url(REDIS_URL)
CELERY_BROKER_TRANSPORT_OPTIONS = {
    # No request waits for a broker that is down, since the sweep sends its jobs later. Workers do wait.
    "max_retries": 0,
    "socket_connect_timeout": 1,
    "socket_timeout": 1,
    # The sweep resends lost messages, so Redis need not track them. If it did, a worker whose
    # acknowledgement timed out would count that message as unfinished and never take another.
    "ack_emulation": False,
}
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
