"""Shared by the JSON routes: the optional /u/HANDLE prefix, and error responses."""

from urllib.parse import quote

from django.http import JsonResponse

from accounts.addresses import absolute
from accounts.errors import Refusal, Unauthorized
from agent_api import API_ROOT
from grants.oauth.metadata import RESOURCE_METADATA

HANDLE_PREFIX = r"^(?:u/(?P<handle>[^/]+)/)?"


def with_handle(handle: str | None, path: str = "") -> str:
    return f"/u/{quote(handle, safe='')}{path}" if handle else path


def refusal_headers(refusal: Refusal, *, handle: str | None, resource: str = API_ROOT) -> dict[str, str]:
    """A 401 carries a challenge with the URL of the OAuth metadata of the resource that was called."""
    if not isinstance(refusal, Unauthorized):
        return refusal.headers
    return {
        "WWW-Authenticate": f'Bearer resource_metadata="{absolute(RESOURCE_METADATA + with_handle(handle, resource))}"'
    }


def refusal_response(refusal: Refusal, *, handle: str | None = None) -> JsonResponse:
    return JsonResponse(refusal.as_json(), status=refusal.status, headers=refusal_headers(refusal, handle=handle))
