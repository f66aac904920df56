"""Which redirect URIs are allowed, and how the consent page names one."""

from urllib.parse import urlsplit

from oauthlib.uri_validate import is_absolute_uri

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
LOOPBACK = "localhost"
MOST_CHARACTERS = 1000

# Schemes that a browser handles itself. Any other scheme belongs to an app on the person's device.
_NOT_APPS = {
    *("about", "blob", "chrome", "data", "file", "filesystem", "ftp", "intent", "jar"),
    *("javascript", "mailto", "vbscript", "view-source", "ws", "wss"),
}


def is_safe_redirect(uri: str) -> bool:
    """HTTPS anywhere, an app's own scheme, or plain HTTP that never leaves the device."""
    if len(uri) > MOST_CHARACTERS or not uri.isprintable() or not is_absolute_uri(uri):
        return False
    try:
        parts = urlsplit(uri)
        _ = parts.port
    except ValueError:
        return False
    # A browser decodes an escaped host, and would then go somewhere other than what was shown.
    if "@" in parts.netloc or "%" in parts.netloc:
        return False
    if parts.scheme == "http":
        return parts.hostname in LOOPBACK_HOSTS
    if parts.scheme == "https":
        return bool(parts.hostname)
    return parts.scheme not in _NOT_APPS


def destination_of(uri: str) -> str:
    """A host, `LOOPBACK`, or an app's scheme such as `cursor://`."""
    parts = urlsplit(uri)
    if parts.scheme not in ("http", "https"):
        return f"{parts.scheme}://"
    return LOOPBACK if parts.hostname in LOOPBACK_HOSTS else parts.hostname or ""
