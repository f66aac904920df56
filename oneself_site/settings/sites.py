"""Sites that agents make."""

from django.core.exceptions import ImproperlyConfigured

from oneself_site.settings import addresses as _addresses
from oneself_site.settings import services as _services
from oneself_site.settings.environment import env

# Where uploaded files are served. Empty means the app's own origin, with the sandbox as the only wall.
ONESELF_SITES_ORIGIN: str = env.str("ONESELF_SITES_ORIGIN", default="")

if ONESELF_SITES_ORIGIN:
    ONESELF_SITES_ORIGIN = _addresses.clean_origin(ONESELF_SITES_ORIGIN, name="ONESELF_SITES_ORIGIN")
    if (_host := _addresses.host_of(ONESELF_SITES_ORIGIN)) in _services.ALLOWED_HOSTS:
        raise ImproperlyConfigured(
            "ONESELF_SITES_ORIGIN needs a host that the app does not answer on. "
            "Another port is not enough, because cookies ignore ports."
        )
    if _services.ONESELF_ORIGIN.startswith("https:") and not ONESELF_SITES_ORIGIN.startswith("https:"):
        raise ImproperlyConfigured("ONESELF_SITES_ORIGIN must start with https://, as ONESELF_ORIGIN does.")
    ALLOWED_HOSTS = [*_services.ALLOWED_HOSTS, _host]
