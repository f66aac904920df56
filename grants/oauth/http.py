"""What the OAuth routes share: reading a request for oauthlib, and answering a program."""

import base64
import ipaddress
import json
from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import unquote_plus, urlencode

from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.views.decorators.csrf import csrf_exempt
from oauthlib.common import Request
from oauthlib.oauth2.rfc6749.errors import InvalidClientError, InvalidRequestError, OAuth2Error

from accounts.errors import RateLimited

View = Callable[..., HttpResponse]

MOST_BODY_BYTES = 64 * 1024
MOST_RESOURCES = 4

# Only these are passed to oauthlib, whose request object would also accept `client` or `user` from a caller.
_PARAMETERS = (
    *("client_id", "client_secret", "redirect_uri", "response_type", "state"),
    *("code_challenge", "code_challenge_method", "code_verifier"),
    *("grant_type", "code", "device_code", "refresh_token", "token"),
)
# These routes read no cookie, so a client that runs in a browser may call them from any origin.
_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, MCP-Protocol-Version",
    "Cache-Control": "no-store",
    "Pragma": "no-cache",
}


def for_programs(*methods: str) -> Callable[[View], View]:
    """Decorate a view for programs: no CSRF check, open to any origin, and errors as OAuth's JSON."""

    def decorate(view: View) -> View:
        @csrf_exempt
        @wraps(view)
        def wrapped(request: HttpRequest, **path: Any) -> HttpResponse:
            allow = {"Allow": ", ".join([*methods, "OPTIONS"])}
            try:
                if request.method in methods:
                    response = view(request, **path)
                elif request.method == "OPTIONS":
                    response = HttpResponse(status=204, headers=allow)
                else:
                    response = _error("invalid_request", f"Use {methods[0]}.", 405, allow)
            except OAuth2Error as error:
                response = _error(error.error, error.description, error.status_code, error.headers)
            except RateLimited as refusal:
                response = _error(refusal.code, refusal.message, refusal.status, refusal.headers)
            for name, value in _HEADERS.items():
                response[name] = value
            return response

        return wrapped

    return decorate


def oauthlib_request(given: QueryDict, *, authorization: str = "") -> Request:
    parameters = {name: given[name] for name in _PARAMETERS if given.get(name)}
    resources = list(filter(None, given.getlist("resource")))
    if any(len(given.getlist(name)) > 1 for name in _PARAMETERS) or len(resources) > MOST_RESOURCES:
        raise InvalidRequestError("A parameter is repeated. Send each once.")
    if not all(str(value).isprintable() for value in [*parameters.values(), *resources]):
        raise InvalidRequestError("A parameter holds a character that is not text.")
    if authorization.lower().startswith("basic "):
        parameters["client_id"], parameters["client_secret"] = _basic_credentials(authorization)
    request = Request("/", "POST", urlencode(parameters))
    request.resources = resources
    return request


def posted(request: HttpRequest) -> Request:
    """A form, as the RFCs ask, or the JSON object that an agent writing its own calls often sends."""
    if request.content_type == "application/json":
        fields = {name: value for name, value in json_body(request).items() if value is not None}
        given = QueryDict(urlencode(fields, doseq=True, errors="replace"))
    else:
        _require_small(request)
        given = request.POST
    return oauthlib_request(given, authorization=request.headers.get("Authorization", ""))


def json_body(request: HttpRequest) -> dict[str, Any]:
    _require_small(request)
    try:
        body = json.loads(request.body)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise InvalidRequestError("The body must be a JSON object.")
    return body


def address_of(request: HttpRequest) -> str:
    """The client's IP address, for rate limits. IPv6 counts by /64, because one subscriber holds a whole one."""
    try:
        address = ipaddress.ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.ip_network((address.packed, 64), strict=False))
    return str(address)


def _require_small(request: HttpRequest) -> None:
    length = request.headers.get("Content-Length", "")
    if (length.isdecimal() and int(length) > MOST_BODY_BYTES) or len(request.body) > MOST_BODY_BYTES:
        raise InvalidRequestError(f"The body may be at most {MOST_BODY_BYTES} bytes.", status_code=413)


def _basic_credentials(header: str) -> tuple[str, str]:
    try:
        client_id, secret = map(unquote_plus, base64.b64decode(header[6:]).decode().split(":", 1))
    except ValueError:
        client_id = secret = ""
    if not client_id or not client_id.isprintable():
        raise InvalidClientError("The Basic credentials must be client_id:client_secret in base64.")
    return client_id, secret


def _error(code: str, description: str, status: int, headers: dict[str, str]) -> JsonResponse:
    body = {"error": code} | ({"error_description": description} if description else {})
    return JsonResponse(body, status=status, headers=headers)
