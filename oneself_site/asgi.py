import os

from django.core.asgi import get_asgi_application
from starlette.types import ASGIApp


def build_application() -> ASGIApp:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "oneself_site.settings")
    django_application = get_asgi_application()
    # The gateway imports models, so it must wait for Django's set-up.
    from mcp_gateway.endpoint import McpEndpoint

    return McpEndpoint(django_application)


application = build_application()
