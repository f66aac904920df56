from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from grants.oauth.models import AccessToken, AuthorizationCode, Client, DeviceCode, RefreshToken

# How long a replay is recognised as one. After that the token is merely unknown.
EXCHANGED_TOKEN_LIFE = timedelta(days=90)
IDLE_TOKEN_LIFE = timedelta(days=365)
# So that an agent that polls late hears that its code expired.
EXPIRED_DEVICE_CODE_LIFE = timedelta(days=1)


@shared_task(name="grants.oauth.tasks.sweep")
def sweep() -> None:
    """Delete dead codes and tokens, and the clients that nobody approved. A blocked client stays blocked."""
    now = timezone.now()
    AuthorizationCode.objects.filter(expires__lt=now).delete()
    DeviceCode.objects.filter(expires__lt=now - EXPIRED_DEVICE_CODE_LIFE).delete()
    AccessToken.objects.filter(expires__lt=now).delete()
    RefreshToken.objects.filter(
        Q(revoked__lt=now - EXCHANGED_TOKEN_LIFE)
        | Q(created__lt=now - IDLE_TOKEN_LIFE)
        | Q(connection__grant__revoked_at__isnull=False)
    ).delete()
    unused_since = now - timedelta(days=settings.ONESELF_OAUTH_UNUSED_CLIENT_DAYS)
    Client.objects.filter(connections=None, blocked_at=None, updated__lt=unused_since).delete()
