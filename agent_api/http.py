"""What every JSON route shares: its address forms, its errors and its challenge."""

from urllib.parse import quote

from django.http import JsonResponse

from accounts.addresses import absolute
from accounts.errors import Refusal, Unauthorized

# Each address is also served under a person's own.
UNDER_HANDLE = r"^(?:u/(?P<handle>[^/]+)/)?"


def refusal_headers(refusal: Refusal, *, handle: str | None) -> dict[str, str]:
    if not isinstance(refusal, Unauthorized):
        return refusal.headers
    resource = f"/u/{quote(handle, safe='')}/mcp" if handle else "/mcp"
    metadata = absolute(f"/.well-known/oauth-protected-resource{resource}")
    return {"WWW-Authenticate": f'Bearer resource_metadata="{metadata}"'}


def refusal_response(refusal: Refusal, *, handle: str | None = None) -> JsonResponse:
    return JsonResponse(refusal.as_json(), status=refusal.status, headers=refusal_headers(refusal, handle=handle))
