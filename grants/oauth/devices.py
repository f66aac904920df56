"""The device flow (RFC 8628): an agent with no browser shows a code, and the person approves it elsewhere."""

import secrets
import unicodedata
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils import timezone
from oauthlib.oauth2.rfc8628.grant_types import DeviceCodeGrant

from accounts.addresses import absolute
from grants.credentials import digest
from grants.oauth.models import Client, Connection, DeviceCode

# No vowels, so no words; no digits, so nothing to mistake for a letter.
ALPHABET = "BCDFGHJKLMNPQRSTVWXZ"
SLOW_DOWN_SECONDS = 5
# A poll that was sent on time can arrive a little early, if the one before it was delayed.
JITTER = timedelta(seconds=1)


def start(client: Client, *, resources: list[str]) -> dict[str, Any]:
    device_code = secrets.token_urlsafe(32)
    seconds = settings.ONESELF_OAUTH_DEVICE_SECONDS
    device = _save_under_a_free_code(
        DeviceCode(
            client_id=client.client_id,
            device_code=digest(device_code),
            resource=resources,
            expires=timezone.now() + timedelta(seconds=seconds),
        )
    )
    page = absolute(reverse("oauth:device"))
    return {
        "device_code": device_code,
        "user_code": with_dash(device.user_code),
        "verification_uri": page,
        "verification_uri_complete": f"{page}?user_code={with_dash(device.user_code)}",
        "expires_in": seconds,
        "interval": device.interval,
    }


def with_dash(user_code: str) -> str:
    return f"{user_code[:4]}-{user_code[4:]}"


def find_waiting(typed: str) -> DeviceCode | None:
    """The pending request with this code, typed in any case and width, with or without its dash."""
    code = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed).upper()))
    waiting = DeviceCode.objects.filter(status=DeviceCode.AUTHORIZATION_PENDING, expires__gt=timezone.now())
    found: DeviceCode | None = waiting.select_for_update().filter(user_code=code).first()
    return found


def answer(device: DeviceCode, *, connection: Connection | None) -> None:
    """Approve with a connection, or deny with none."""
    device.connection = connection
    device.user = connection.grant.owner if connection else None
    device.status = DeviceCode.AUTHORIZED if connection else DeviceCode.DENIED
    device.save()


def poll(device: DeviceCode) -> str:
    """The request's status, as one of oauthlib's constants."""
    now = timezone.now()
    status: str
    if device.status == DeviceCode.DENIED:
        status = DeviceCodeGrant.DEVICE_CODE_DENIED
    elif device.expires <= now:
        status = DeviceCodeGrant.DEVICE_CODE_EXPIRED
    elif device.status == DeviceCode.AUTHORIZED:
        status = DeviceCodeGrant.DEVICE_CODE_AUTHORIZED
    else:
        status = DeviceCodeGrant.DEVICE_CODE_PENDING
        if device.last_checked and now + JITTER < device.last_checked + timedelta(seconds=device.interval):
            status = DeviceCodeGrant.DEVICE_CODE_SLOW_DOWN
            device.interval += SLOW_DOWN_SECONDS
        device.last_checked = now
        device.save(update_fields=["interval", "last_checked"])
    return status


def _save_under_a_free_code(device: DeviceCode, *, tries: int = 3) -> DeviceCode:
    device.user_code = "".join(secrets.choice(ALPHABET) for _ in range(8))
    try:
        with transaction.atomic():
            device.save()
    except IntegrityError:
        if tries == 1:
            raise
        return _save_under_a_free_code(device, tries=tries - 1)
    return device
