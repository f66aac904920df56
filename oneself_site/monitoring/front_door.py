"""What every request passes first, whether Django or the MCP gateway answers it."""

import logging
import secrets
import time
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from django.conf import settings
from django.urls import Resolver404, resolve
from django.utils.regex_helper import normalize
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from mcp_gateway.endpoint import MCP_PATH
from oneself_site.fair_share.middleware import PROBES, FairShare
from oneself_site.monitoring import metrics
from oneself_site.monitoring.logs import request_id

logger = logging.getLogger(__name__)

Application = Callable[[Any, Any, Any], Awaitable[None]]

METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
CLIENT_LEFT = 499


def front_door(application: Application) -> Application:
    """Finds the real client behind trusted proxies, and gives the request an id, its turn and a log line."""
    limited = FairShare(application)

    async def observed(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            return await application(scope, receive, send)
        identifier = secrets.token_hex(8)
        status = CLIENT_LEFT

        async def send_with_id(message: Any) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", identifier.encode())]
            await send(message)

        token = request_id.set(identifier)
        started = time.perf_counter()
        try:
            return await limited(scope, receive, send_with_id)
        except Exception:
            status = 500
            raise
        finally:
            _record(scope, status=status, seconds=time.perf_counter() - started)
            request_id.reset(token)

    return ProxyHeadersMiddleware(observed, trusted_hosts=settings.ONESELF_TRUSTED_PROXIES)


def _record(scope: Any, *, status: int, seconds: float) -> None:
    method = scope["method"] if scope["method"] in METHODS else "other"
    route = _route_of(scope["path"])
    metrics.REQUESTS.labels(method, route, status).inc()
    metrics.REQUEST_SECONDS.labels(route).observe(seconds)
    client, _port = scope.get("client") or (None, None)
    fields = {
        "method": method,
        "route": route,
        "status": status,
        "ms": round(seconds * 1000),
        "client": client,
    }
    routine = route in PROBES and status == 200
    logger.log(logging.DEBUG if routine else logging.INFO, "request", extra={"fields": fields})


def _route_of(path: str) -> str:
    """The URL pattern. The path itself can hold a share token or the name of a private page."""
    if MCP_PATH.fullmatch(path):
        return "/mcp"
    if path.startswith(str(settings.STATIC_URL)):
        return str(settings.STATIC_URL)
    try:
        return _readable(resolve(path).route)
    except Resolver404:
        return "unknown"


@cache
def _readable(route: str) -> str:
    if route.startswith("^"):
        shortest, names = normalize(route)[0]
        route = shortest % {name: f"<{name}>" for name in names}
    return f"/{route}"
