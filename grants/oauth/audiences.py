"""Which addresses a token is good for (RFC 8707).

An audience lists one or both of this site's APIs, MCP and REST, as absolute URLs. Each API has a second address
under the owner's handle, where `grants.credentials` refuses other people's tokens.
"""

import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from django.conf import settings
from oauthlib.oauth2.rfc6749.errors import CustomOAuth2Error

from accounts.addresses import absolute

APIS = ("/mcp", "/pcp/v1")
RESOURCE_PATH = r"(?:/u/(?P<handle>[^/]+))?(?P<api>/mcp|/pcp/v1)?"

_RESOURCE = re.compile(f"{RESOURCE_PATH}/?")


def audience_of(resources: Sequence[str]) -> list[str]:
    """The APIs that a client asks for. Naming none, or the site itself, asks for both."""
    named = {_parse(resource)["api"] for resource in resources} or {None}
    return [absolute(api) for api in APIS if api in named or None in named]


def handles_in(resources: Sequence[str]) -> set[str]:
    return {unquote(handle).lower() for resource in resources if (handle := _parse(resource)["handle"])}


def narrow(audience: Sequence[str], *, resources: Sequence[str], handle: str) -> list[str]:
    """The part of the approved audience that a token request asks for."""
    asked = audience_of(resources)
    within = [api for api in audience if api in asked]
    if not within or handles_in(resources) - {handle}:
        raise _invalid_target("This resource is not one that the person approved. Ask for consent again.")
    return within


def reaches(audience: Sequence[str], path: str) -> bool:
    """Whether a token is valid for a path. One outside both APIs, such as a file's, takes a token for either."""
    api = match["api"] if (match := _RESOURCE.match(path)) else None
    return any(absolute(each) in audience for each in ([api] if api else APIS))


def _parse(resource: str) -> re.Match[str]:
    try:
        parts = urlsplit(resource)
    except ValueError:
        parts = urlsplit("")
    default_port = ":443" if parts.scheme == "https" else ":80"
    origin = f"{parts.scheme}://{parts.netloc.lower().removesuffix(default_port)}"
    match = _RESOURCE.fullmatch(parts.path)
    if origin != settings.ONESELF_ORIGIN or parts.fragment or match is None:
        raise _invalid_target(f"The resource must be an address of this site, such as {absolute('/mcp')}.")
    return match


def _invalid_target(description: str) -> CustomOAuth2Error:
    return CustomOAuth2Error("invalid_target", description=description)
