"""The pages of a public profile and of a share link. They differ only in the reader's `Access` and address."""

import json
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString, mark_safe

from accounts.addresses import absolute
from accounts.pagination import paginate
from accounts.tenancy import owner_scope
from contexts.core.results import Seen
from contexts.kinds.files.downloads import file_response
from contexts.kinds.files.visibility import require_file
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.visibility import require_page
from grants.receipts.services import record_receipt
from publicsite.llms_txt import as_markdown
from publicsite.models import Profile
from publicsite.selectors.content import Guest, ProfileContent, further_pages, page_content, profile_content
from publicsite.selectors.profiles import profile_of, visited_profile, visitor_of
from publicsite.selectors.share_links import reader_of, share_path
from publicsite.sites.live import shown_release
from publicsite.sites.views.frames import framed
from publicsite.views.decorators import NOT_INDEXED, guest_view, with_headers

PAGE_SIZE = 24


@dataclass(frozen=True)
class Visit:
    guest: Guest
    profile: Profile
    home: str
    is_public: bool

    @property
    def is_indexed(self) -> bool:
        return self.is_public and self.profile.is_indexed


@guest_view
def home(request: HttpRequest, *, handle: str = "", token: str = "") -> HttpResponse:
    visit = _start_visit(request, handle, token)
    access = visit.guest.access
    if visit.is_public and "plain" not in request.GET and (release := shown_release(access.owner)):
        with owner_scope(access.owner.pk):
            context = {"profile": visit.profile, **_metadata(request, visit, profile_content(visit.guest))}
        return _with_robots_header(
            visit, framed(request, "sites/live.html", context, owner=access.owner, release=release)
        )
    with owner_scope(access.owner.pk):
        context = profile_context(request, visit.guest, visit.profile)
        listed = [Seen(page.public_id, page.hash) for page in context["paged"]]
        record_receipt(access, operation="view", disclosed=[*context["shown"].disclosed(), *listed])
    context |= _metadata(request, visit, context["shown"])
    return _with_robots_header(visit, render(request, "publicsite/profile.html", context))


@guest_view
def page(request: HttpRequest, *, source: str, slug: str, handle: str = "", token: str = "") -> HttpResponse:
    visit = _start_visit(request, handle, token)
    access = visit.guest.access
    with owner_scope(access.owner.pk):
        shown = page_content(visit.guest, require_page(access, page_id(source, slug)))
        record_receipt(access, operation="view", disclosed=shown.disclosed())
    context = {"shown": shown, "profile": visit.profile, **_metadata(request, visit, shown)}
    return _with_robots_header(visit, render(request, "publicsite/page.html", context))


@guest_view
def markdown(request: HttpRequest, *, handle: str = "", token: str = "") -> HttpResponse:
    visit = _start_visit(request, handle, token)
    access = visit.guest.access
    if visit.is_public:
        api = absolute(f"{visit.home}pcp/v1/public")
        more_at = f'With no key: GET {api}/pages and {api}/pages/SOURCE/SLUG, or POST {api}/search {{"query": "…"}}.'
    else:
        more_at = f"To search all of it, connect over MCP at {absolute(f'{visit.home}mcp')}"
    with owner_scope(access.owner.pk):
        text, seen = as_markdown(visit.guest, visit.profile, more_at=more_at)
        record_receipt(access, operation="view", disclosed=seen)
    return _with_robots_header(visit, HttpResponse(text, "text/plain; charset=utf-8"))


@guest_view
def shared_file(request: HttpRequest, *, token: str, id: str) -> HttpResponse:
    access = reader_of(token)
    with owner_scope(access.owner.pk):
        file = require_file(access, id)
        record_receipt(access, operation="download", disclosed=[Seen(id, file.sha256)])
    return file_response(request, access, file)


def profile_context(request: HttpRequest, guest: Guest, profile: Profile) -> dict[str, Any]:
    """For `publicsite/profile_content.html`."""
    shown = profile_content(guest)
    paged = paginate(request, further_pages(guest, shown), size=PAGE_SIZE)
    return {"shown": shown, "profile": profile, "paged": paged, "page_root": guest.access.page_root}


def _start_visit(request: HttpRequest, handle: str, token: str) -> Visit:
    if handle:
        profile = visited_profile(request, handle)
        return Visit(Guest(visitor_of(profile)), profile, profile.path, is_public=True)
    access, home = reader_of(token), share_path(token)
    return Visit(Guest(access, media_root=f"{home}media/"), profile_of(access.owner), home, is_public=False)


def _with_robots_header(visit: Visit, response: HttpResponse) -> HttpResponse:
    return response if visit.is_indexed else with_headers(response, NOT_INDEXED)


def _metadata(request: HttpRequest, visit: Visit, shown: ProfileContent) -> dict[str, Any]:
    # A chat app would copy a share link's preview to its own servers, so only a profile describes itself.
    if not visit.is_public:
        return {"visit": visit, "mcp_url": absolute(f"{visit.home}mcp")}
    image = shown.photo and absolute(shown.photo.url)
    person = {
        "@type": "Person",
        "name": visit.profile.display_name,
        "alternateName": visit.profile.owner.handle,
        "description": visit.profile.headline,
        "url": absolute(visit.home),
        "image": image,
    }
    described = {key: value for key, value in person.items() if value}
    data = {"@context": "https://schema.org", "@type": "ProfilePage", "mainEntity": described}
    return {"visit": visit, "canonical": absolute(request.path), "image": image, "json_ld": _json_for_script(data)}


def _json_for_script(data: dict[str, Any]) -> SafeString:
    return mark_safe(json.dumps(data, ensure_ascii=False).replace("<", "\\u003c"))
