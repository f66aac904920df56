"""The discovery documents of the protected resource (RFC 9728) and the authorization server (RFC 8414)."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils.encoding import escape_uri_path

from accounts.addresses import absolute
from grants.oauth.clients import SECRET_METHODS
from grants.oauth.flows import FLOWS
from grants.oauth.http import for_programs

RESOURCE_METADATA = "/.well-known/oauth-protected-resource"
SERVER_METADATA = "/.well-known/oauth-authorization-server"


def server_metadata() -> dict[str, Any]:
    methods = ["none", *SECRET_METHODS]
    return {
        "issuer": settings.ONESELF_ORIGIN,
        "authorization_endpoint": absolute(reverse("oauth:authorize")),
        "token_endpoint": absolute(reverse("oauth:token")),
        "registration_endpoint": absolute(reverse("oauth:register")),
        "revocation_endpoint": absolute(reverse("oauth:revoke")),
        "device_authorization_endpoint": absolute(reverse("oauth:device_authorization")),
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": list(FLOWS),
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": methods,
        "revocation_endpoint_auth_methods_supported": methods,
        "client_id_metadata_document_supported": settings.ONESELF_OAUTH_CLIENT_DOCUMENTS,
        "authorization_response_iss_parameter_supported": True,
    }


@for_programs("GET", "HEAD")
def authorization_server(request: HttpRequest, **_suffix: str) -> HttpResponse:
    return JsonResponse(server_metadata())


@for_programs("GET", "HEAD")
def protected_resource(request: HttpRequest, **_suffix: str) -> HttpResponse:
    """The same for any handle, so it does not tell who has an account."""
    # Keep the path as it was sent, with any trailing slash: some clients compare it with the URL that the person typed.
    path = request.path.removeprefix(RESOURCE_METADATA)
    return JsonResponse(
        {
            "resource": absolute(escape_uri_path(path) if path.strip("/") else "/mcp"),
            "resource_name": "OneSelf",
            "authorization_servers": [settings.ONESELF_ORIGIN],
            "bearer_methods_supported": ["header"],
        }
    )
