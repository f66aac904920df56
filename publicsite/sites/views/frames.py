"""Shows a release in a sandboxed iframe, inside a page of ours that its scripts cannot reach."""

from typing import Any
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.errors import NotFound
from accounts.models import User
from publicsite.selectors.profiles import count_visit
from publicsite.sites.markup import is_page
from publicsite.sites.models import Release
from publicsite.sites.origin import root_url
from publicsite.sites.policy import SANDBOX
from publicsite.sites.previews import previewed_release
from publicsite.views.decorators import NOT_INDEXED, guest_view, with_headers


def framed(
    request: HttpRequest, template: str, context: dict[str, Any], *, owner: User, release: Release, token: str = ""
) -> HttpResponse:
    """Render a template that includes `sites/frame.html`. Without a preview's token, the release must be live."""
    root = root_url(owner, token or release.public_id)
    page = request.GET.get("at", "")
    frame = {"url": root + (quote(page) if page in release.files and is_page(page) else ""), "sandbox": SANDBOX}
    response = render(request, template, {**context, "frame": frame})
    # This also limits where the site can navigate its own frame, so it cannot load another site there.
    response._csp_update = {"frame-src": [root]}  # type: ignore[attr-defined]
    return response


@guest_view
def preview(request: HttpRequest, *, handle: str, token: str) -> HttpResponse:
    count_visit(request)
    try:
        release = previewed_release(handle, token)
    except NotFound as refusal:
        return render(request, "error.html", {"message": refusal.message}, status=refusal.status)
    response = framed(
        request,
        "sites/preview.html",
        {"handle": handle, "token": token},
        owner=release.owner,
        release=release,
        token=token,
    )
    return with_headers(response, NOT_INDEXED)
