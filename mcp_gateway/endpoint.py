"""The ASGI application that matches the MCP paths and authenticates their requests."""

import re

from django.conf import settings
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.routing import Router
from starlette.types import ASGIApp, Receive, Scope, Send

from accounts.errors import Invalid, Refusal
from agent_api.http import refusal_headers
from contexts.core.access import Access
from grants.credentials import authenticate, token_in
from mcp_gateway.caller import ACCESS_KEY
from mcp_gateway.server import build_server
from mcp_gateway.threads import in_thread
from publicsite.selectors.share_links import reader_of

# A share link carries its token in the address, so that its reader has one thing to paste.
MCP_PATH = re.compile(r"(?:/u/(?P<handle>[^/]+)|/s/(?P<token>[^/]+))?(?P<resource>/mcp/?)")


class McpEndpoint:
    """Serves the MCP addresses, and passes every other request to `fallback`."""

    def __init__(self, fallback: ASGIApp) -> None:
        self.fallback = fallback
        self.manager = StreamableHTTPSessionManager(
            build_server(),
            stateless=True,
            json_response=True,
            security_settings=_transport_security(),
            max_request_body_size=settings.ONESELF_REQUEST_BYTES,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await Router(lifespan=lambda _app: self.manager.run())(scope, receive, send)
        elif scope["type"] == "http" and (address := MCP_PATH.fullmatch(scope["path"])):
            await self._serve(address, scope, receive, send)
        else:
            await self.fallback(scope, receive, send)

    async def _serve(self, address: re.Match[str], scope: Scope, receive: Receive, send: Send) -> None:
        try:
            access = await in_thread(_authenticate, address, Headers(scope=scope))
        except Refusal as refusal:
            headers = refusal_headers(refusal, handle=address["handle"], resource=address["resource"])
            await JSONResponse(refusal.as_json(), refusal.status, headers)(scope, receive, send)
            return
        if scope["method"] != "POST":
            # There is no session to end and nothing to stream. An idle stream would outlive a revocation.
            wrong_method = Invalid("Send MCP messages with POST. This server keeps no sessions or streams.")
            await JSONResponse(wrong_method.as_json(), 405, {"Allow": "POST"})(scope, receive, send)
        else:
            await self.manager.handle_request({**scope, ACCESS_KEY: access}, receive, send)


def _authenticate(address: re.Match[str], headers: Headers) -> Access:
    if address["token"]:
        # A bad share link is not a 401, which would make the client ask a reader with no account to sign in.
        return reader_of(address["token"])
    return authenticate(token_in(headers), path=address[0], handle=address["handle"])


def _transport_security() -> TransportSecuritySettings:
    hosts = [form for host in settings.ALLOWED_HOSTS for form in (host, f"{host}:*")]
    origins = [f"{scheme}://{host}" for scheme in ("http", "https") for host in hosts]
    # Desktop clients built on a browser engine send their own scheme.
    return TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=[*origins, "vscode-file://*"])
