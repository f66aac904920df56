"""The toolkit's models, each tied to a connection. None has a row policy: they are read to learn the owner."""

from urllib.parse import urlsplit

from django.contrib.postgres.fields import ArrayField
from django.db import models
from oauth2_provider import models as toolkit

from grants.models import Grant
from grants.oauth.redirects import is_safe_redirect

CODE_GRANT = "authorization_code"
DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
REFRESH_GRANT = "refresh_token"


class Client(toolkit.AbstractApplication):
    """An OAuth client, which many users may share. Its metadata is untrusted."""

    # The toolkit allows a client one grant type. Real ones list both the code and the device grant.
    grant_types = ArrayField(models.TextField(), default=list)
    # Set by a moderator. The client can then get no consent and no token, and its tokens stop working.
    blocked_at = models.DateTimeField(null=True, blank=True)

    @property
    def publisher(self) -> str:
        """The host that serves its metadata document, which is the only verified fact about a client."""
        if self.registration_source != self.RegistrationSource.CIMD:
            return ""
        return str(urlsplit(self.client_id).netloc)

    def is_usable(self, request: object) -> bool:
        return self.blocked_at is None

    def redirect_uri_allowed(self, uri: str) -> bool:
        return is_safe_redirect(uri) and super().redirect_uri_allowed(uri)


class Connection(models.Model):
    """One person's one consent to one client."""

    class Ending(models.TextChoices):
        REPLAYED = "replayed"
        SIGNED_OUT = "signed_out"

    grant = models.OneToOneField(Grant, models.CASCADE, related_name="connection")
    client = models.ForeignKey(Client, models.PROTECT, related_name="connections")
    # Where the code was sent, as `redirects.destination_of` puts it. Empty for the device flow.
    destination = models.TextField(blank=True)
    # See `grants.oauth.audiences`.
    audience = ArrayField(models.TextField())
    # When its tokens were ended without the owner asking, and why.
    ended_at = models.DateTimeField(null=True, blank=True)
    ending = models.CharField(max_length=10, choices=Ending, blank=True)


class AuthorizationCode(toolkit.AbstractGrant):
    """`code` holds a digest."""

    connection = models.ForeignKey(Connection, models.CASCADE, related_name="codes")


class DeviceCode(toolkit.AbstractDeviceGrant):
    """`device_code` holds a digest."""

    # Wider than the toolkit's, to hold the address of a metadata document.
    client_id = models.CharField(max_length=255)
    user_code = models.CharField(max_length=8, unique=True)
    resource = toolkit.ResourceJSONField(default=list)
    # Empty until the first poll, where the toolkit starts it at the time of the request.
    last_checked = models.DateTimeField(null=True, blank=True)  # type: ignore[assignment]
    connection = models.ForeignKey(Connection, models.CASCADE, null=True, related_name="device_codes")


class AccessToken(toolkit.AbstractAccessToken):
    connection = models.ForeignKey(Connection, models.CASCADE, related_name="access_tokens")


class RefreshToken(toolkit.AbstractRefreshToken):
    """`revoked` is when it was first exchanged. The row stays, so that a replay is recognised."""

    connection = models.ForeignKey(Connection, models.CASCADE, related_name="refresh_tokens")


class IDToken(toolkit.AbstractIDToken):
    """Never issued. The toolkit's access token refers to the model."""
