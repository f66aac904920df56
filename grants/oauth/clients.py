"""How a client becomes known: it registers (RFC 7591), or its id is the address of its metadata document."""

import logging
import secrets
import threading
import unicodedata
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.utils import timezone
from oauth2_provider.cimd import CIMDError, SafeMetadataFetcher, is_cimd_client_id
from oauthlib.oauth2.rfc6749.errors import CustomOAuth2Error

from accounts.errors import RateLimited
from accounts.ratelimit import count_attempt
from grants.credentials import digest
from grants.oauth.models import CODE_GRANT, DEVICE_GRANT, REFRESH_GRANT, Client
from grants.oauth.redirects import is_safe_redirect

logger = logging.getLogger(__name__)

SECRET_METHODS = ("client_secret_basic", "client_secret_post")
MOST_REDIRECTS = 20
MOST_ID_CHARACTERS = 255
SECONDS_BETWEEN_FAILED_FETCHES = 60

# Limits concurrent fetches, so that a slow host cannot hold every thread.
_fetches = threading.BoundedSemaphore(4)


def register_client(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """Store the parts of the metadata that we support, and return them."""
    listed = _strings(metadata, "redirect_uris", default=[])
    if len(listed) > MOST_REDIRECTS or not all(map(is_safe_redirect, listed)):
        raise CustomOAuth2Error(
            "invalid_redirect_uri",
            description=f"Give at most {MOST_REDIRECTS} redirect URIs, without fragments. "
            "Each must use https, an app's own scheme, or http on a loopback address.",
        )
    method = metadata.get("token_endpoint_auth_method") or "client_secret_basic"
    secret = secrets.token_urlsafe(32) if method in SECRET_METHODS else ""
    client = Client.objects.create(registration_source=Client.RegistrationSource.DCR, **_fields(metadata, secret))
    answer = {
        "client_id": client.client_id,
        "client_id_issued_at": int(client.created.timestamp()),
        "client_name": client.name,
        "redirect_uris": client.redirect_uris.split(),
        "grant_types": client.grant_types,
        "response_types": ["code"] if CODE_GRANT in client.grant_types else [],
        "token_endpoint_auth_method": method if secret else "none",
    }
    return answer | ({"client_secret": secret, "client_secret_expires_at": 0} if secret else {})


def refresh_document(client_id: str, *, address: str) -> None:
    """If the id is a metadata document's URL, update our copy of it. On any failure the last good copy stays.

    It waits for the network, so call it outside a transaction.
    """
    if not (settings.ONESELF_OAUTH_CLIENT_DOCUMENTS and is_cimd_client_id(client_id)):
        return
    known = Client.objects.filter(client_id=client_id).first()
    if known and (known.blocked_at or (known.cimd_expires_at and known.cimd_expires_at > timezone.now())):
        return
    failure = f"unread-client-document:{digest(client_id)}"
    if len(client_id) > MOST_ID_CHARACTERS or cache.get(failure):
        return
    if not _fetches.acquire(timeout=0 if known else 2):
        return
    try:
        count_registration(address)
        _fetch_document(client_id)
    except RateLimited:
        if known is None:
            raise
    except (CIMDError, CustomOAuth2Error, ValueError, RecursionError) as error:
        logger.info("A client's metadata document was not read: %s", type(error).__name__)
        cache.set(failure, True, SECONDS_BETWEEN_FAILED_FETCHES)
    finally:
        _fetches.release()


def count_registration(address: str) -> None:
    count_attempt(f"register:{address}", limit=settings.ONESELF_OAUTH_REGISTRATIONS_PER_MINUTE, seconds=60)


def _fetch_document(client_id: str) -> None:
    document, seconds = SafeMetadataFetcher().fetch(client_id)
    if document.get("client_id") != client_id:
        raise CIMDError("The document describes another client.")
    # Whichever method the document prefers, we offer such a client only `none`, and PKCE protects its codes.
    fields = _fields(document, secret="") | {
        "registration_source": Client.RegistrationSource.CIMD,
        "cimd_expires_at": timezone.now() + timedelta(seconds=seconds),
    }
    Client.objects.update_or_create(client_id=client_id, defaults=fields)


def _fields(metadata: Mapping[str, Any], secret: str) -> dict[str, Any]:
    redirects = list(filter(is_safe_redirect, _strings(metadata, "redirect_uris", default=[])))
    wanted = _strings(metadata, "grant_types", default=[CODE_GRANT])
    possible = [CODE_GRANT, DEVICE_GRANT] if redirects else [DEVICE_GRANT]
    grant_types = [grant_type for grant_type in possible if grant_type in wanted]
    if not grant_types:
        raise _invalid_metadata(f"List {CODE_GRANT} in grant_types and give redirect_uris, or list {DEVICE_GRANT}.")
    return {
        "name": _plain_name(metadata.get("client_name")),
        "redirect_uris": " ".join(redirects),
        "grant_types": [*grant_types, REFRESH_GRANT],
        "client_type": Client.CLIENT_CONFIDENTIAL if secret else Client.CLIENT_PUBLIC,
        # The toolkit's password hash takes a third of a second, which any caller could trigger.
        "hash_client_secret": False,
        "client_secret": digest(secret) if secret else "",
    }


def _strings(metadata: Mapping[str, Any], name: str, *, default: list[str]) -> list[str]:
    value = metadata.get(name) or default
    if not isinstance(value, list) or not all(isinstance(part, str) for part in value):
        raise _invalid_metadata(f"{name} must be an array of strings.")
    return value


def _plain_name(name: object) -> str:
    """One short line, without the invisible characters that can reorder or hide the text around it."""
    words = name[:1000].split() if isinstance(name, str) else []
    shown = (character for character in " ".join(words) if not unicodedata.category(character).startswith("C"))
    return "".join(shown)[:80].strip()


def _invalid_metadata(description: str) -> CustomOAuth2Error:
    return CustomOAuth2Error("invalid_client_metadata", description=description)
