"""The Connect page: the set-up for each client, and the wait for its first call."""

import ipaddress
import time
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseStopPolling

from accounts.addresses import absolute
from contexts.core.access import Access
from contexts.web.decorators import owner_view
from grants.credentials import digest
from grants.models import Receipt
from grants.selectors import agents_of, has_called, status_of
from grants.views.setups import oauth_setups, plugin_setup

# How long a connection counts as new, and how long a page left open keeps polling.
RECENT = timedelta(minutes=30)


@require_safe
@owner_view
def connect(request: HttpRequest, access: Access) -> HttpResponse:
    setups = oauth_setups(absolute("/mcp"))
    local = _is_private(settings.ONESELF_ORIGIN)
    workable = next(setup for setup in setups if not (local and setup.hosted))
    chosen = next((setup for setup in setups if setup.slug == request.GET.get("client")), workable)
    sends_prompts = bool(request.GET.get("prompts"))
    context = {
        "setups": setups,
        "chosen": chosen,
        "plugin": plugin_setup(chosen.slug, sends_prompts=sends_prompts),
        "sends_prompts": sends_prompts,
        "url": absolute("/mcp"),
        "own_url": absolute(f"/u/{access.owner.handle}/mcp"),
        "local": local,
        "port": urlsplit(settings.ONESELF_ORIGIN).port or 80,
    }
    return render(request, "grants/connect.html", context | arrivals_context(access))


@require_safe
@owner_view
def arrivals(request: HttpRequest, access: Access) -> HttpResponse:
    until = request.GET.get("until", "")[:12]
    if not until.isdecimal() or int(until) < time.time():
        return HttpResponseStopPolling(headers={"HX-Reswap": "none"})
    context = _arrivals(access, until=int(until))
    # A screen reader would announce the same words again on every swap.
    if context["state"] == request.GET.get("state"):
        return HttpResponse(status=204)
    return render(request, "grants/arrivals.html", context)


def arrivals_context(access: Access) -> dict[str, Any]:
    """For a page that includes `arrivals.html`."""
    return _arrivals(access, until=time.time() + RECENT.seconds)


def _arrivals(access: Access, *, until: float) -> dict[str, Any]:
    briefings = Receipt.objects.filter(owner=access.owner, actor=OuterRef("actor"), operation="who_am_i")
    new = agents_of(access).filter(created_at__gt=timezone.now() - RECENT, revoked_at=None).order_by("-pk")
    arrivals = [
        {"grant": grant, "status": status_of(grant), "has_called": grant.has_called, "was_briefed": grant.was_briefed}
        for grant in new.annotate(has_called=has_called(), was_briefed=Exists(briefings))[:3]
    ]
    return {"arrivals": arrivals, "state": digest(str(arrivals))[:16], "until": str(int(until))}


def _is_private(origin: str) -> bool:
    """Whether the origin is on loopback or a private network, where hosted assistants cannot reach it."""
    host = urlsplit(origin).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".lan", ".internal"))
