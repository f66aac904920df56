"""The ASGI side of MCP: which paths are ours, and who is calling."""

import re

from django.conf import settings
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from accounts.errors import Refusal
from agent_api.http import refusal_headers
from grants.credentials import authenticate, token_in
from mcp_gateway.caller import ACCESS_KEY
from mcp_gateway.server import build_server
from mcp_gateway.threads import in_thread

# A share link carries its token in the address, so that its reader has one thing to paste.
_PATH = re.compile(r"(?:/u/(?P<handle>[^/]+)|/s/(?P<token>[^/]+))?/mcp/?")


class McpEndpoint:
    """Serves the MCP addresses, and passes every other request to `others`."""

    def __init__(self, others: ASGIApp) -> None:
        self.others = others
        self.manager = StreamableHTTPSessionManager(
            build_server(),
            stateless=True,
            json_response=True,
            security_settings=_transport_security(),
            max_request_body_size=settings.ONESELF_REQUEST_BYTES,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
        elif scope["type"] == "http" and (address := _PATH.fullmatch(scope["path"])):
            await self._serve(address, scope, receive, send)
        else:
            await self.others(scope, receive, send)

    async def _serve(self, address: re.Match[str], scope: Scope, receive: Receive, send: Send) -> None:
        token = address["token"] or token_in(Headers(scope=scope))
        try:
            access = await in_thread(authenticate, token, path=scope["path"], handle=address["handle"])
        except Refusal as refusal:
            headers = refusal_headers(refusal, handle=address["handle"])
            await JSONResponse(refusal.as_json(), refusal.status, headers)(scope, receive, send)
        else:
            await self.manager.handle_request({**scope, ACCESS_KEY: access}, receive, send)

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        async with self.manager.run():
            await send({"type": "lifespan.startup.complete"})
            await receive()
        await send({"type": "lifespan.shutdown.complete"})


def _transport_security() -> TransportSecuritySettings:
    hosts = [form for host in settings.ALLOWED_HOSTS for form in (host, f"{host}:*")]
    origins = [f"{scheme}://{host}" for scheme in ("http", "https") for host in hosts]
    # Desktop clients built on a browser engine send their own scheme.
    return TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=[*origins, "vscode-file://*"])
