"""Makes each request wait for its turn in the event loop, where it holds no thread and no database connection."""

import asyncio
import json
import re
import sys
from contextlib import suppress
from functools import partial
from tempfile import SpooledTemporaryFile
from weakref import WeakValueDictionary

from django.conf import settings
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from accounts.errors import Refusal
from agent_api import API_ROOT
from agent_api.hooks.clients import CLIENTS
from agent_api.table import OPERATIONS, PUBLIC_OPERATIONS
from mcp_gateway.endpoint import MCP_PATH
from oneself_site.fair_share import refusals
from oneself_site.fair_share.bodies import SILENCE_SECONDS, SMALL_BYTES, Body, has_body
from oneself_site.fair_share.callers import ANONYMOUS, share_name
from oneself_site.fair_share.turns import NoTurn, Queue

# With the 8 seconds that it may then wait for a service that hangs, a call is answered or refused within 15.
WAIT_SECONDS = 6
# The large bodies that one share may be sending or have waiting, counted in requests of the largest size.
LARGE_REQUESTS = 4
PROBES = {"/healthz", "/readyz", "/metrics"}

_READ_METHODS = {"GET", "HEAD", "OPTIONS"}
_READS = {name for name, operation in OPERATIONS.items() if operation.read_only}
_POSTED_READS = {
    *(API_ROOT + route.path for name in _READS for route in OPERATIONS[name].routes if route.method == "POST"),
    *(f"{API_ROOT}/public{route.path}" for operation in PUBLIC_OPERATIONS for route in operation.routes),
    *(client.path for client in CLIENTS),
}
_HANDLE = re.compile(r"^/u/[^/]+")


class Share:
    """What one share holds in this process."""

    def __init__(self, name: str) -> None:
        self.reads = Queue(f"{name}:reads", at_once=settings.ONESELF_ACCOUNT_READS or sys.maxsize)
        # An account's writes take one lock, so a second would only hold a thread while it waited.
        self.writes = self.reads if name.startswith(ANONYMOUS) else Queue(f"{name}:writes", at_once=1)
        # The bytes that each open request has reserved.
        self._requests: dict[Body, int] = {}

    def reserve(self, body: Body, size: int) -> None:
        self._requests[body] = min(size, settings.ONESELF_REQUEST_BYTES) if size > SMALL_BYTES else 0
        if len(self._requests) > (settings.ONESELF_ACCOUNT_REQUESTS or sys.maxsize):
            raise NoTurn
        if self._requests[body] and sum(self._requests.values()) > LARGE_REQUESTS * settings.ONESELF_REQUEST_BYTES:
            raise NoTurn

    def release(self, body: Body) -> None:
        self._requests.pop(body, None)


class FairShare:
    def __init__(self, application: ASGIApp) -> None:
        self._application = application
        # A share lasts while a request refers to it.
        self._shares: WeakValueDictionary[str, Share] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        if _needs_no_turn(request):
            return await self._application(scope, receive, send)
        try:
            with suppress(ClientDisconnect):
                await self._serve_in_turn(request, send)
        except NoTurn:
            await refusals.too_many(request)(scope, receive, send)
        except Refusal as refusal:
            await refusals.response_to(request, refusal)(scope, receive, send)

    async def _serve_in_turn(self, request: Request, send: Send) -> None:
        name = await share_name(request)
        share = self._shares.get(name) or self._shares.setdefault(name, Share(name))
        with SpooledTemporaryFile(SMALL_BYTES) as file:
            body = Body(file)
            try:
                await body.receive(request, reserve=partial(share.reserve, body))
                queue = share.reads if _is_read(request, body) else share.writes
                async with queue.turn(wait_seconds=WAIT_SECONDS):
                    await self._serve(request, body, send)
            finally:
                share.release(body)

    async def _serve(self, request: Request, body: Body, send: Send) -> None:
        has_more, is_answering = True, asyncio.Event()

        async def receive_again() -> Message:
            nonlocal has_more
            if has_more:
                message = body.next_message()
                has_more = message["more_body"]
                return message
            # A view's thread cannot be stopped, so it keeps its turn even if the client hangs up.
            await is_answering.wait()
            while (message := await request.receive())["type"] != "http.disconnect":
                pass
            return message

        async def send_in_time(message: Message) -> None:
            is_answering.set()
            try:
                async with asyncio.timeout(SILENCE_SECONDS):
                    await send(message)
            except TimeoutError:
                raise ClientDisconnect from None

        await self._application(request.scope, receive_again, send_in_time)


def _needs_no_turn(request: Request) -> bool:
    path = request.scope["path"]
    return not has_body(request) and (path in PROBES or path.startswith(str(settings.STATIC_URL)))


def _is_read(request: Request, body: Body) -> bool:
    """A large body counts as a write whatever it holds, so that only one is in memory at a time."""
    path = request.scope["path"]
    if body.size > SMALL_BYTES:
        return False
    if not MCP_PATH.fullmatch(path):
        return request.method in _READ_METHODS or _HANDLE.sub("", path).rstrip("/") in _POSTED_READS
    try:
        message = json.loads(body.peek())
        return bool(message["method"] != "tools/call" or message["params"]["name"] in _READS)
    except (ValueError, LookupError, TypeError, RecursionError):
        return False
