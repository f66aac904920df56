"""Passes the caller's `Access` from the endpoint to the handlers, in the ASGI scope."""

from typing import Any, cast

from mcp.server.context import ServerRequestContext
from starlette.requests import Request

from contexts.core.access import Access

ACCESS_KEY = "oneself.access"

Context = ServerRequestContext[Any, Any]


def access_of(context: Context) -> Access:
    access: Access = cast(Request, context.request).scope[ACCESS_KEY]
    return access
