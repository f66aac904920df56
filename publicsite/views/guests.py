"""A profile and a share link are the same pages, reached through different doors."""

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
from publicsite.models import Profile
from publicsite.plain_text import as_markdown
from publicsite.selectors.content import Guest, Portrait, further_pages, portrait_for, portrait_of_page
from publicsite.selectors.profiles import profile_of, visited_profile, visitor_of
from publicsite.selectors.share_links import reader_of, share_path
from publicsite.sites.live import shown_release
from publicsite.sites.views.frames import framed
from publicsite.views.decorators import NOT_INDEXED, guest_view, with_headers

PAGES_A_SCREEN = 24


@dataclass(frozen=True)
class Door:
    guest: Guest
    profile: Profile
    home: str
    is_public: bool

    @property
    def is_indexed(self) -> bool:
        return self.is_public and self.profile.is_indexed


@guest_view
def portrait(request: HttpRequest, *, handle: str = "", token: str = "") -> HttpResponse:
    door = _enter(request, handle, token)
    access = door.guest.access
    if door.is_public and "plain" not in request.GET and (release := shown_release(access.owner)):
        with owner_scope(access.owner.pk):
            context = {"profile": door.profile, **_metadata(request, door, portrait_for(door.guest))}
        return _marked(door, framed(request, "sites/live.html", context, owner=access.owner, release=release))
    with owner_scope(access.owner.pk):
        context = portrait_context(request, door.guest, door.profile)
        listed = [Seen(page.public_id, page.hash) for page in context["paged"]]
        record_receipt(access, operation="view", disclosed=[*context["portrait"].disclosed(), *listed])
    context |= _metadata(request, door, context["portrait"])
    return _marked(door, render(request, "publicsite/portrait.html", context))


@guest_view
def page(request: HttpRequest, *, source: str, slug: str, handle: str = "", token: str = "") -> HttpResponse:
    door = _enter(request, handle, token)
    access = door.guest.access
    with owner_scope(access.owner.pk):
        shown = portrait_of_page(door.guest, require_page(access, page_id(source, slug)))
        record_receipt(access, operation="view", disclosed=shown.disclosed())
    context = {"portrait": shown, "profile": door.profile, **_metadata(request, door, shown)}
    return _marked(door, render(request, "publicsite/page.html", context))


@guest_view
def markdown(request: HttpRequest, *, handle: str = "", token: str = "") -> HttpResponse:
    door = _enter(request, handle, token)
    access = door.guest.access
    if door.is_public:
        api = absolute(f"{door.home}pcp/v1/public")
        more_at = f'With no key: GET {api}/pages and {api}/pages/SOURCE/SLUG, or POST {api}/search {{"query": "…"}}.'
    else:
        more_at = f"To search all of it, connect over MCP at {absolute(f'{door.home}mcp')}"
    with owner_scope(access.owner.pk):
        text, seen = as_markdown(access, door.profile, more_at=more_at)
        record_receipt(access, operation="view", disclosed=seen)
    return _marked(door, HttpResponse(text, "text/plain; charset=utf-8"))


@guest_view
def shared_file(request: HttpRequest, *, token: str, id: str) -> HttpResponse:
    access = reader_of(token)
    with owner_scope(access.owner.pk):
        file = require_file(access, id)
        record_receipt(access, operation="download", disclosed=[Seen(id, file.sha256)])
    return file_response(request, access, file)


def portrait_context(request: HttpRequest, guest: Guest, profile: Profile) -> dict[str, Any]:
    """For `publicsite/sheet.html`."""
    shown = portrait_for(guest)
    paged = paginate(request, further_pages(guest, shown), size=PAGES_A_SCREEN)
    return {"portrait": shown, "profile": profile, "paged": paged, "page_root": guest.access.page_root}


def _enter(request: HttpRequest, handle: str, token: str) -> Door:
    if handle:
        profile = visited_profile(request, handle)
        return Door(Guest(visitor_of(profile)), profile, profile.path, is_public=True)
    access, home = reader_of(token), share_path(token)
    return Door(Guest(access, media_root=f"{home}media/"), profile_of(access.owner), home, is_public=False)


def _marked(door: Door, response: HttpResponse) -> HttpResponse:
    return response if door.is_indexed else with_headers(response, NOT_INDEXED)


def _metadata(request: HttpRequest, door: Door, shown: Portrait) -> dict[str, Any]:
    # A chat app would copy a share link's preview to its own servers, so only a profile describes itself.
    if not door.is_public:
        return {"door": door, "mcp_url": absolute(f"{door.home}mcp")}
    image = shown.photo and absolute(shown.photo.url)
    person = {
        "@type": "Person",
        "name": door.profile.display_name,
        "alternateName": door.profile.owner.handle,
        "description": door.profile.headline,
        "url": absolute(door.home),
        "image": image,
    }
    described = {key: value for key, value in person.items() if value}
    data = {"@context": "https://schema.org", "@type": "ProfilePage", "mainEntity": described}
    return {"door": door, "canonical": absolute(request.path), "image": image, "json_ld": _for_script(data)}


def _for_script(data: dict[str, Any]) -> SafeString:
    return mark_safe(json.dumps(data, ensure_ascii=False).replace("<", "\\u003c"))
