"""Each route works with or without a trailing slash, so that no client has to follow a redirect."""

from django.urls import re_path

from grants.oauth import endpoints, metadata
from grants.oauth.audiences import RESOURCE_PATH
from grants.views import consent

app_name = "oauth"

urlpatterns = [
    re_path(r"^oauth/authorize/?$", consent.authorize, name="authorize"),
    re_path(r"^oauth/token/?$", endpoints.token, name="token"),
    re_path(r"^oauth/register/?$", endpoints.register, name="register"),
    re_path(r"^oauth/revoke/?$", endpoints.revoke, name="revoke"),
    re_path(r"^oauth/device/auth/?$", endpoints.device_authorization, name="device_authorization"),
    re_path(r"^oauth/device/?$", consent.device, name="device"),
    re_path(rf"^\.well-known/oauth-protected-resource{RESOURCE_PATH}/?$", metadata.protected_resource),
    # Older clients add the MCP path here too.
    re_path(rf"^\.well-known/oauth-authorization-server{RESOURCE_PATH}/?$", metadata.authorization_server),
    # Where clients look when they have failed to read the metadata.
    re_path(r"^authorize/?$", consent.authorize, name="authorize_fallback"),
    re_path(r"^token/?$", endpoints.token),
    re_path(r"^register/?$", endpoints.register),
]
