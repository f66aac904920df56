"""Each route matches with or without a trailing slash, so none redirects."""

from collections import defaultdict

from django.http import HttpRequest, JsonResponse
from django.urls import URLPattern, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from accounts.addresses import absolute
from accounts.errors import NotFound
from agent_api import API_ROOT
from agent_api.http import HANDLE_PREFIX, refusal_response, with_handle
from agent_api.openapi import openapi_document
from agent_api.operation import Operation
from agent_api.rest.views import OperationView
from agent_api.table import OPERATIONS

_ROOT = HANDLE_PREFIX + API_ROOT.lstrip("/")


@require_safe
def openapi(request: HttpRequest, handle: str | None = None) -> JsonResponse:
    return JsonResponse(openapi_document(server=absolute(with_handle(handle))))


@csrf_exempt
def no_such_route(request: HttpRequest, handle: str | None = None) -> JsonResponse:
    return refusal_response(NotFound(f"There is no such route. {absolute('/openapi.json')} lists them."))


def _operation_routes() -> list[URLPattern]:
    by_pattern: dict[str, dict[str, Operation]] = defaultdict(dict)
    for operation in OPERATIONS.values():
        for route in operation.routes:
            by_pattern[route.pattern][route.method] = operation
    # Fixed paths first, so that `/choices/ask` is not read as `/choices/{id}`.
    patterns = sorted(by_pattern, key=lambda pattern: pattern.count("(?P<"))
    return [
        re_path(f"{_ROOT}{pattern}/?$", OperationView.as_view(operations=by_pattern[pattern])) for pattern in patterns
    ]


urlpatterns = [
    re_path(rf"{HANDLE_PREFIX}openapi\.json/?$", openapi, name="openapi"),
    *_operation_routes(),
    re_path(f"{_ROOT}(?:/|$)", no_such_route),
]
