"""What every JSON route shares: its address forms, its errors and its challenge."""

from urllib.parse import quote

from django.http import JsonResponse

from accounts.addresses import absolute
from accounts.errors import Refusal, Unauthorized
from agent_api import API_ROOT
from grants.oauth.metadata import RESOURCE_METADATA

# Each address is also served under a person's own.
UNDER_HANDLE = r"^(?:u/(?P<handle>[^/]+)/)?"


def under(handle: str | None, path: str = "") -> str:
    return f"/u/{quote(handle, safe='')}{path}" if handle else path


def refusal_headers(refusal: Refusal, *, handle: str | None, resource: str = API_ROOT) -> dict[str, str]:
    """A 401 says where to learn how to get a token for the resource that was called."""
    if not isinstance(refusal, Unauthorized):
        return refusal.headers
    return {"WWW-Authenticate": f'Bearer resource_metadata="{absolute(RESOURCE_METADATA + under(handle, resource))}"'}


def refusal_response(refusal: Refusal, *, handle: str | None = None) -> JsonResponse:
    return JsonResponse(refusal.as_json(), status=refusal.status, headers=refusal_headers(refusal, handle=handle))
