"""Which share a request counts against. This grants nothing: each request is authenticated later, as usual.

An account has three shares: its agents', its owner's browser's and its guests'. So the owner can still revoke
an agent that floods, and visitors to a profile cannot lock its owner out.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from starlette.requests import Request

from accounts.errors import Refusal
from contexts.kinds.files.services.uploads import find_upload_link
from grants.credentials import active_grant, digest, token_in
from mcp_gateway.threads import in_thread
from publicsite.selectors.share_links import find_grant

ANONYMOUS = "address:"
MOST_CACHED = 20_000

_SHARE_LINK = re.compile(r"/s/([\w-]+)")
_UPLOAD_LINK = re.compile(r"/upload/([\w-]+)")
_PROFILE = re.compile(r"/(?:u|sites)/([^/]+)")

# Takes a credential and the path that it was sent to, and gives the name of its share.
Lookup = Callable[[str, str], str | None]

# By the credential's digest. A credential never passes to another account, so an entry is never wrong.
_cache: dict[tuple[Lookup, str], str] = {}


async def share_name(request: Request) -> str:
    path = request.scope["path"]
    for lookup, credential in _credentials_in(request):
        if name := await _cached(lookup, credential, path):
            return name
    if profile := _PROFILE.match(path):
        return f"guests:{profile[1].lower()}"
    return ANONYMOUS + (request.client.host if request.client else "")


def _credentials_in(request: Request) -> Iterator[tuple[Lookup, str]]:
    if link := _SHARE_LINK.match(request.scope["path"]):
        yield _of_share_link, link[1]
    if link := _UPLOAD_LINK.match(request.scope["path"]):
        yield _of_upload_link, link[1]
    if token := token_in(request.headers):
        yield _of_token, token
    if session_key := request.cookies.get(settings.SESSION_COOKIE_NAME):
        yield _of_session, session_key


async def _cached(lookup: Lookup, credential: str, path: str) -> str | None:
    key = (lookup, digest(credential))
    if key not in _cache:
        # A bad credential, or a database that is down, is for the application to report.
        with suppress(Refusal):
            if name := await in_thread(lookup, credential, path):
                if len(_cache) >= MOST_CACHED:
                    _cache.clear()
                _cache[key] = name
    return _cache.get(key)


def _of_token(token: str, path: str) -> str:
    return f"agents:{active_grant(token, path=path).owner_id}"


def _of_upload_link(token: str, _path: str) -> str:
    return f"agents:{find_upload_link(token).owner_id}"


def _of_share_link(token: str, path: str) -> str | None:
    grant = find_grant(token, path)
    return f"guests:{grant.owner.handle}" if grant else None


def _of_session(session_key: str, _path: str) -> str | None:
    user_id = SessionStore(session_key).get(SESSION_KEY) if session_key.isalnum() else None
    return f"browser:{user_id}" if user_id else None
