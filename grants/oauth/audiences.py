"""Which addresses a token is good for (RFC 8707).

An audience is a list of this site's two doors, MCP and REST, as absolute URLs. It is never empty. Each door has
a second address under the owner's handle, and `grants.credentials` keeps other people's tokens out of that.
"""

import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from django.conf import settings
from oauthlib.oauth2.rfc6749.errors import CustomOAuth2Error

from accounts.addresses import absolute

DOORS = ("/mcp", "/pcp/v1")
RESOURCE_PATH = r"(?:/u/(?P<handle>[^/]+))?(?P<door>/mcp|/pcp/v1)?"

_RESOURCE = re.compile(f"{RESOURCE_PATH}/?")


def audience_of(resources: Sequence[str]) -> list[str]:
    """The doors that a client asks for. Naming none, or the site itself, asks for both."""
    named = {_read(resource)["door"] for resource in resources} or {None}
    return [absolute(door) for door in DOORS if door in named or None in named]


def handles_in(resources: Sequence[str]) -> set[str]:
    return {unquote(handle).lower() for resource in resources if (handle := _read(resource)["handle"])}


def narrow(audience: Sequence[str], *, resources: Sequence[str], handle: str) -> list[str]:
    """What a token request may have of the audience that was approved."""
    asked = audience_of(resources)
    within = [door for door in audience if door in asked]
    if not within or handles_in(resources) - {handle}:
        raise _invalid_target("This resource is not one that the person approved. Ask for consent again.")
    return within


def reaches(audience: Sequence[str], path: str) -> bool:
    """A path behind neither door, such as a file's, is open to a token for either."""
    door = match["door"] if (match := _RESOURCE.match(path)) else None
    return any(absolute(each) in audience for each in ([door] if door else DOORS))


def _read(resource: str) -> re.Match[str]:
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
