"""Hands out originals, as inert bytes that no cache may reuse without asking again."""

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
from contexts.kinds.files.originals import holders_of, read_original

# Gives the public's `Access` to an owner, or None while they show the public nothing.
Doorkeeper = Callable[[User], Access | None]

_doorkeepers: list[Doorkeeper] = []


def admit_visitors(doorkeeper: Doorkeeper) -> None:
    """Let the app that knows of public profiles open `/media/<id>` to visitors. Call it from `ready`."""
    _doorkeepers.append(doorkeeper)


def visitors_to(id: str) -> Iterator[Access]:
    """The public's rights in each account that has a file with this id."""
    for owner in holders_of(id):
        yield from filter(None, (doorkeeper(owner) for doorkeeper in _doorkeepers))


def file_response(request: HttpRequest, access: Access, file: File) -> HttpResponse:
    """The file, which `file_in_sight` gave for this access. Call it outside the scope: it waits for storage."""
    is_bare = file.format.is_image and not access.is_owner
    etag = f'"{file.sha256}{"-bare" if is_bare else ""}"'
    headers = {
        "ETag": etag,
        # The browser keeps the bytes but asks every time, so that a withdrawal holds on the very next request.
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
        _bare(data, file.format) if is_bare else data, _content_type(data, file.format), headers=headers
    )


def _bare(data: bytes, format: Format) -> bytes:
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
