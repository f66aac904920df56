"""Serves original files, with headers that stop scripts from running and make caches revalidate."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header, parse_etags
from django.utils.translation import gettext as _

from accounts.errors import NotFound
from accounts.models import User
from contexts.core.access import Access
from contexts.core.encoding import NotText, detect_encoding
from contexts.kinds.files import images
from contexts.kinds.files.formats import Format
from contexts.kinds.files.models import File
from contexts.kinds.files.originals import owners_of, read_original

# Returns a signed-out visitor's `Access` to an account, or None if the account has no public profile.
VisitorRule = Callable[[User], Access | None]

_visitor_rules: list[VisitorRule] = []


def register_visitor_rule(rule: VisitorRule) -> None:
    """Lets the public profile app open `/media/<id>` to visitors. Call it from `ready`."""
    _visitor_rules.append(rule)


def visitor_accesses(id: str) -> Iterator[Access]:
    """A visitor's `Access` to each account that has a file with this id."""
    for owner in owners_of(id):
        yield from filter(None, (rule(owner) for rule in _visitor_rules))


def file_response(request: HttpRequest, access: Access, file: File) -> HttpResponse:
    """The caller has checked that `access` can see the file. Call this outside a transaction: it waits for storage."""
    strip_metadata = file.format.is_image and not access.is_owner
    etag = f'"{file.sha256}{"-bare" if strip_metadata else ""}"'
    headers = {
        "ETag": etag,
        # The browser revalidates every time, so revoked access takes effect on the next request.
        "Cache-Control": "private, no-cache",
        "Content-Security-Policy": "sandbox; default-src 'none'",
        "X-Content-Type-Options": "nosniff",
        "X-Robots-Tag": "noindex",
        "Referrer-Policy": "no-referrer",
    }
    if etag in parse_etags(request.headers.get("If-None-Match", "")):
        return HttpResponse(status=304, headers=headers)
    data = read_original(access.owner, file.public_id)
    as_download = not file.format.is_image or "download" in request.GET
    headers["Content-Disposition"] = content_disposition_header(as_download, file.format.safe_name(file.name)) or ""
    return HttpResponse(
        _without_metadata(data, file.format) if strip_metadata else data,
        _content_type(data, file.format),
        headers=headers,
    )


def _without_metadata(data: bytes, format: Format) -> bytes:
    try:
        return images.read_image(data, format).bare
    except images.BrokenImage:
        raise NotFound(_("This image is broken, so only its owner can download it.")) from None


def _content_type(data: bytes, format: Format) -> str:
    if format.is_text:
        with suppress(NotText):
            encoding = detect_encoding(data)
            return f"{format.media_type}; charset={'utf-8' if encoding in ('ascii', 'utf-8-sig') else encoding}"
    return format.media_type
