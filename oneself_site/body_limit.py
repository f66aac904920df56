"""A cap on request bodies. Django writes a whole body to disk, whatever its size, before any view can refuse it."""

from contextlib import suppress

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from accounts.addresses import path_to
from accounts.errors import PayloadTooLarge, Refusal
from mcp_gateway.threads import in_thread


def limit_bodies(application: ASGIApp) -> ASGIApp:
    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        try:
            limit = await _limit_for(request)
            _require_within(int(request.headers.get("content-length", 0)), limit)
            await _run_counting(application, scope, receive, send, limit=limit)
        except Refusal as refusal:
            await JSONResponse(refusal.as_json(), refusal.status)(scope, receive, send)

    return limited


async def _run_counting(application: ASGIApp, scope: Scope, receive: Receive, send: Send, *, limit: int) -> None:
    """For a body that declares no length. Past the limit, the application is told that the client has left."""
    received = 0

    async def counted() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        return message if received <= limit else {"type": "http.disconnect"}

    async def unless_refused(message: Message) -> None:
        if received <= limit:
            await send(message)

    with suppress(ClientDisconnect):
        await application(scope, counted, unless_refused)
    _require_within(received, limit)


def _require_within(size: int, limit: int) -> None:
    if size > limit:
        raise PayloadTooLarge(f"A request may be at most {limit} bytes. Send it in parts.")


async def _limit_for(request: HTTPConnection) -> int:
    is_import = request.scope["method"] == "POST" and request.scope["path"] == path_to("transfer:import")
    if is_import and await in_thread(_is_signed_in, request.cookies.get(settings.SESSION_COOKIE_NAME)):
        # Our own export must always import, and with its history it is larger than the account.
        return int(max(settings.ONESELF_IMPORT_BYTES, 3 * settings.ONESELF_ACCOUNT_BYTES))
    return int(settings.ONESELF_REQUEST_BYTES)


def _is_signed_in(session_key: str | None) -> bool:
    return SESSION_KEY in SessionStore(session_key)
