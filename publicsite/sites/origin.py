"""The addresses of a release's files, and the host that serves nothing else."""

import re
from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import split_domain_port
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from accounts.models import User

# Each release has its own prefix, so that its file names cannot shadow our routes.
# The key is the id of the live release, or a preview's token.
FILE_ROUTE = r"sites/(?P<handle>[^/]+)/(?P<key>[^/]+)/(?P<path>.*)"


def root_url(owner: User, key: str) -> str:
    return f"{settings.ONESELF_SITES_ORIGIN or settings.ONESELF_ORIGIN}/sites/{owner.handle}/{key}/"


def is_sites_host(host: str) -> bool:
    name = split_domain_port(host)[0].strip("[]")
    return name == urlsplit(settings.ONESELF_SITES_ORIGIN).hostname


def keep_origins_apart(application: ASGIApp) -> ASGIApp:
    """In front of Django, because MCP is served outside it."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and settings.ONESELF_SITES_ORIGIN and _asks_sites_host_for_the_app(scope):
            await PlainTextResponse("Not found.", 404)(scope, receive, send)
        else:
            await application(scope, receive, send)

    return guarded


def _asks_sites_host_for_the_app(scope: Scope) -> bool:
    return is_sites_host(Headers(scope=scope).get("host", "")) and not re.fullmatch(f"/{FILE_ROUTE}", scope["path"])
