"""Turns the addresses that an operator gives into what Django, Celery and django-storages expect."""

from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured
from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

DEFAULT_PORTS = {"http": 80, "https": 443}
S3_OPTIONS = {"endpoint_url", "region_name", "addressing_style"}


def clean_origin(text: str, *, name: str = "ONESELF_ORIGIN") -> str:
    """The origin as a browser writes it in a header, since it is compared with those."""
    refusal = ImproperlyConfigured(
        f"{name} must be a scheme and a host with no path, such as https://oneself.example.com."
    )
    try:
        parts = urlsplit(text.strip().lower().rstrip("/"))
        port = parts.port
    except ValueError:
        raise refusal from None
    if parts.scheme not in DEFAULT_PORTS or not parts.hostname:
        raise refusal
    if parts.path or parts.query or parts.fragment or parts.username:
        raise refusal
    origin = f"{parts.scheme}://{parts.netloc}"
    return origin.removesuffix(f":{port}") if port == DEFAULT_PORTS[parts.scheme] else origin


def host_of(origin: str) -> str:
    host = urlsplit(origin).hostname or ""
    return f"[{host}]" if ":" in host else host


def database(url: str) -> dict[str, Any]:
    """Read by libpq's own rules, so that one URL means the same to Django, psql and pg_dump."""
    try:
        options = conninfo_to_dict(url)
    except ProgrammingError:
        options = {}
    if "dbname" not in options:
        raise ImproperlyConfigured("DATABASE_URL must look like postgres://USER:PASSWORD@HOST/DATABASE.")
    named = {name.upper(): options.pop(name, "") for name in ("user", "password", "host", "port")}
    return {
        "NAME": options.pop("dbname"),
        **named,
        "OPTIONS": options,
    }


def broker_url(redis_url: str) -> str:
    """Celery spells a socket differently from redis-py, and checks no certificate unless told to."""
    parts = urlsplit(redis_url)
    options = dict(parse_qsl(parts.query))
    if parts.scheme == "unix":
        return f"redis+socket://{parts.netloc}{parts.path}?virtual_host={options.get('db', 0)}"
    if parts.scheme == "rediss" and "ssl_cert_reqs" not in options:
        return f"{redis_url}{'&' if parts.query else '?'}ssl_cert_reqs=required"
    if parts.scheme in ("redis", "rediss"):
        return redis_url
    raise ImproperlyConfigured("REDIS_URL must start with redis://, rediss:// or unix://.")


def storage_backend(url: str) -> dict[str, Any]:
    """Both backends overwrite, so that saving under a name always keeps that name."""
    parts = urlsplit(url)
    if url.startswith("/") or (parts.scheme == "file" and not parts.netloc):
        return {
            "BACKEND": "django.core.files.storage.FileSystemStorage",
            "OPTIONS": {
                "location": unquote(parts.path) if parts.scheme else url,
                "allow_overwrite": True,
                "file_permissions_mode": 0o600,
                "directory_permissions_mode": 0o700,
            },
        }
    options = dict(parse_qsl(parts.query))
    if parts.scheme != "s3" or not parts.hostname or options.keys() - S3_OPTIONS:
        raise ImproperlyConfigured(
            "ONESELF_STORAGE_URL must be file:///a/folder or s3://KEY:SECRET@bucket/prefix, "
            f"with no options but {', '.join(sorted(S3_OPTIONS))}."
        )
    if parts.username:
        options |= {"access_key": unquote(parts.username), "secret_key": unquote(parts.password or "")}
    return {
        "BACKEND": "oneself_site.storage.S3StorageWithTimeouts",
        "OPTIONS": {"bucket_name": parts.hostname, "location": parts.path.strip("/"), **options},
    }
