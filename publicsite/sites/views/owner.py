"""The owner's pages: their releases, and the approval of one."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.addresses import absolute
from accounts.form_tokens import new_form_token, use_form_token
from accounts.pagination import paginate
from contexts.core.access import Access
from contexts.web.decorators import owner_view
from publicsite.selectors.profiles import profile_of
from publicsite.sites.live import site_of
from publicsite.sites.models import Release
from publicsite.sites.previews import preview_token
from publicsite.sites.selectors import releases_of, require_release
from publicsite.sites.services import activations
from publicsite.sites.services.activations import answer_activation, put_live, require_activation, waiting_activations
from publicsite.sites.services.releases import delete_release
from publicsite.sites.views.frames import framed


@owner_view
def releases(request: HttpRequest, access: Access) -> HttpResponse:
    listed = {"paged": paginate(request, releases_of(access)), "activations": waiting_activations(access)}
    return render(request, "sites/releases.html", _site_context(access) | listed)


@owner_view
def release(request: HttpRequest, access: Access, *, id: str) -> HttpResponse:
    replaced = site_of(access.owner).live_id
    if request.method == "POST":
        use_form_token(request, replaced)
        put_live(access, id=id)
        return _done(request, _("This release is now live."))
    return _review(request, access, "sites/release.html", require_release(access, id), once=new_form_token(replaced))


@owner_view
def activation(request: HttpRequest, access: Access, *, id: str) -> HttpResponse:
    if request.method == "POST":
        approved = request.POST.get("action") == "approve"
        answer_activation(access, id=id, approved=approved)
        return _done(request, _("This release is now live.") if approved else _("Declined. Nothing has changed."))
    asked = require_activation(access, id)
    return _review(request, access, "sites/activation.html", asked.release, activation=asked)


@require_POST
@owner_view
def take_down(request: HttpRequest, access: Access) -> HttpResponse:
    activations.take_down(access)
    return _done(request, _("The site is down. Its releases are kept."))


@require_POST
@owner_view
def delete(request: HttpRequest, access: Access, *, id: str) -> HttpResponse:
    delete_release(access, id=id)
    return _done(request, _("The release is deleted."))


def _review(request: HttpRequest, access: Access, template: str, shown: Release, **more: Any) -> HttpResponse:
    token = preview_token(access, shown)
    context = _site_context(access) | {"release": shown, "files": sorted(shown.files.items()), "token": token, **more}
    return framed(request, template, context, owner=access.owner, release=shown, token=token)


def _site_context(access: Access) -> dict[str, Any]:
    profile = profile_of(access.owner)
    return {"site": site_of(access.owner), "profile": profile, "address": absolute(profile.path)}


def _done(request: HttpRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("sites:releases")
