from typing import Any

from django.http import HttpResponseBase
from rest_framework import exceptions
from rest_framework.request import Request
from rest_framework.response import Response

from agent_api.invoke import invoke, outage_refusals
from agent_api.rest import OperationView, arguments_of
from publicsite.profiles import visited_profile, visitor_of

# Any page may read it, and since no cookie or key counts here, none gains anything by doing so.
_OPEN_CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Content-Type",
    "Access-Control-Expose-Headers": "Retry-After",
    "Access-Control-Max-Age": "86400",
    "X-Robots-Tag": "noindex",
}


class AnonymousView(OperationView):
    def read(self, request: Request, handle: str, **path: str) -> Response:
        operation = self.operations.get(request.method or "")
        if operation is None:
            raise exceptions.MethodNotAllowed(request.method or "")
        with outage_refusals():
            access = visitor_of(visited_profile(request._request, handle))
        return Response(invoke(access, operation, {**arguments_of(request, operation), **path}))

    get = post = put = patch = delete = read  # type: ignore[assignment]

    def options(self, request: Request, *args: Any, **kwargs: Any) -> Response:  # type: ignore[override]
        return Response(status=204)

    def finalize_response(self, request: Request, response: HttpResponseBase, *args: Any, **kwargs: Any) -> Any:
        for name, value in _OPEN_CORS.items():
            response[name] = value
        return super().finalize_response(request, response, *args, **kwargs)
