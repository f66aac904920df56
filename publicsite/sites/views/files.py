"""The files of a release. Every answer from here is sandboxed, and no cookie counts."""

import mimetypes
import posixpath
from urllib.parse import quote, urlencode

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.urls import reverse
from django.utils.http import content_disposition_header, parse_etags
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from accounts.addresses import absolute
from accounts.errors import NotFound, Refusal
from accounts.models import User
from accounts.ratelimit import count_call
from accounts.tenancy import owner_scope
from grants.oauth.http import address_of
from publicsite.selectors.content import Guest, profile_content
from publicsite.selectors.profiles import open_profile, visitor_of
from publicsite.sites.archives import INDEX, SITE_FACTS
from publicsite.sites.images import is_photo, without_metadata
from publicsite.sites.live import shown_release
from publicsite.sites.markup import is_page
from publicsite.sites.models import Release
from publicsite.sites.origin import is_sites_host, root_url
from publicsite.sites.policy import INERT, public_api_url, release_policy
from publicsite.sites.previews import is_preview_token, previewed_release
from publicsite.sites.storage import read_file
from publicsite.views.decorators import NOT_INDEXED, with_headers

# One visit loads many files.
_FILES_PER_VISIT = 10

# Python's own table, so that the answer does not depend on the machine.
_TYPES = mimetypes.MimeTypes().types_map[True] | {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".md": "text/plain",
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
}

_COMMON_HEADERS = {
    # The browser keeps the bytes but asks every time, so that taking a site down works at once.
    "Cache-Control": "private, no-cache",
    "Vary": "Sec-Fetch-Dest",
    # To a sandboxed page, even its own modules and fonts are another origin's.
    "Access-Control-Allow-Origin": "*",
    # A browser refuses to open a sandboxed answer that has any other value.
    "Cross-Origin-Opener-Policy": "unsafe-none",
    # The address of a preview contains its token.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@csrf_exempt
@xframe_options_exempt
@require_safe
def release_file(request: HttpRequest, *, handle: str, key: str, path: str) -> HttpResponse:
    try:
        response = _serve(request, handle, key, path)
    except Refusal as refusal:
        response = HttpResponse(refusal.message, "text/plain; charset=utf-8", refusal.status, headers=refusal.headers)
    response.setdefault("Content-Security-Policy", INERT)
    return with_headers(response, _COMMON_HEADERS)


def _serve(request: HttpRequest, handle: str, key: str, path: str) -> HttpResponse:
    if settings.ONESELF_SITES_ORIGIN and not is_sites_host(request.get_host()):
        raise _not_found()
    count_call(f"site:{address_of(request)}", limit=settings.ONESELF_PUBLIC_CALLS_PER_MINUTE * _FILES_PER_VISIT)
    owner, release, is_indexed = _find_release(handle, key)
    root = root_url(owner, key)
    if path == SITE_FACTS:
        return JsonResponse(_facts_about(owner), headers=NOT_INDEXED)
    if path not in release.files and f"{path}/{INDEX}" in release.files:
        return HttpResponseRedirect(f"{root}{quote(path)}/")
    path = _file_at(release, path)
    is_unframed = request.headers.get("Sec-Fetch-Dest") == "document"
    if is_unframed and is_page(path):
        return HttpResponseRedirect(_frame_url(owner, key, path))
    # A 304 needs the policy too: its headers replace those that the browser kept.
    headers = {
        "Content-Security-Policy": release_policy(owner, root, release.inline_scripts.get(path, [])),
        "ETag": f'"{release.sha256}"',
        **({} if is_indexed else NOT_INDEXED),
    }
    if headers["ETag"] in parse_etags(request.headers.get("If-None-Match", "")):
        return HttpResponse(status=304, headers=headers)
    media_type = _TYPES.get(posixpath.splitext(path)[1].lower(), "application/octet-stream")
    # No browser shows a PDF in a sandbox.
    if is_unframed or media_type == "application/pdf":
        headers["Content-Disposition"] = content_disposition_header(True, posixpath.basename(path)) or ""
    content_type = f"{media_type}; charset=utf-8" if media_type.startswith("text/") else media_type
    data = read_file(owner, release, path)
    if is_photo(path):
        # The upload warned of any that cannot be stripped.
        data = without_metadata(data) or data
    return HttpResponse(data, content_type, headers=headers)


def _find_release(handle: str, key: str) -> tuple[User, Release, bool]:
    """Whose release it is, which, and whether search engines may list it."""
    if is_preview_token(key):
        previewed = previewed_release(handle, key)
        return previewed.owner, previewed, False
    profile = open_profile(handle)
    release = shown_release(profile.owner) if profile else None
    if profile is None or release is None or release.public_id != key:
        raise _not_found()
    return profile.owner, release, profile.is_indexed


def _file_at(release: Release, path: str) -> str:
    for candidate in (path, f"{path}.html") if posixpath.basename(path) else (path + INDEX,):
        if candidate in release.files:
            return candidate
    raise _not_found()


def _frame_url(owner: User, key: str, page: str) -> str:
    home = reverse("sites:preview", args=[owner.handle, key]) if is_preview_token(key) else f"/u/{owner.handle}/"
    return absolute(home if page == INDEX else f"{home}?{urlencode({'at': page})}")


def _facts_about(owner: User) -> dict[str, object]:
    """What the profile shows and the anonymous API does not, and where that API is."""
    facts: dict[str, object] = {
        "api": public_api_url(owner),
        "origin": absolute(""),
        "handle": owner.handle,
        "name": owner.handle,
        "headline": "",
        "photo": None,
        "introduction": None,
        "pinned": [],
    }
    if profile := open_profile(owner.handle):
        with owner_scope(owner.pk):
            shown = profile_content(Guest(visitor_of(profile)))
        facts |= {
            "name": profile.display_name,
            "headline": profile.headline,
            "photo": shown.photo and absolute(shown.photo.url),
            "introduction": shown.introduction and shown.introduction.page.public_id,
            "pinned": [article.page.public_id for article in shown.featured],
        }
    return facts


def _not_found() -> NotFound:
    return NotFound(_("There is nothing at this address."))
