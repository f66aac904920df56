"""Request bodies. Each is received whole before its request takes a turn, so a slow sender holds no thread."""

import asyncio
from collections.abc import Callable
from typing import IO

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from starlette.requests import Request
from starlette.types import Message

from accounts.addresses import path_to
from accounts.errors import Invalid, PayloadTooLarge
from mcp_gateway.threads import in_thread

# A larger body waits on disk.
SMALL_BYTES = 256 * 1024
SILENCE_SECONDS = 60


class Body:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.size = 0

    async def receive(self, request: Request, *, reserve: Callable[[int], None]) -> None:
        """`reserve` is told the size, first as declared and then as it grows, and may refuse it."""
        reserve(0)
        if not has_body(request):
            return
        limit = await _limit_for(request)
        declared = int(request.headers.get("content-length", 0))
        chunks = request.stream()
        while True:
            if (size := max(declared, self.size)) > limit:
                raise PayloadTooLarge(f"A request may be at most {limit} bytes. Send it in parts.")
            reserve(size)
            try:
                async with asyncio.timeout(SILENCE_SECONDS):
                    chunk = await anext(chunks, None)
            except TimeoutError:
                raise Invalid(f"The request's body stopped arriving for {SILENCE_SECONDS} seconds.") from None
            if chunk is None:
                break
            self.size += self._file.write(chunk)
        self._file.seek(0)

    def peek(self) -> bytes:
        """The whole of a small body."""
        content = self._file.read(SMALL_BYTES)
        self._file.seek(0)
        return content

    def next_message(self) -> Message:
        chunk = self._file.read(SMALL_BYTES)
        return {"type": "http.request", "body": chunk, "more_body": self._file.tell() < self.size}


def has_body(request: Request) -> bool:
    declared = "content-length" in request.headers or "transfer-encoding" in request.headers
    return declared or request.method not in ("GET", "HEAD")


async def _limit_for(request: Request) -> int:
    is_import = request.method == "POST" and request.scope["path"] == path_to("transfer:import")
    if is_import and await in_thread(_is_signed_in, request.cookies.get(settings.SESSION_COOKIE_NAME)):
        # Our own export must always import, and with its history it is larger than the account.
        return int(max(settings.ONESELF_IMPORT_BYTES, 3 * settings.ONESELF_ACCOUNT_BYTES))
    return int(settings.ONESELF_REQUEST_BYTES)


def _is_signed_in(session_key: str | None) -> bool:
    return SESSION_KEY in SessionStore(session_key)
