"""The way in for the owner's own pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from accounts.errors import NotFound, Refusal
from accounts.models import User
from accounts.tenancy import owner_scope
from contexts.core.access import Access
from contexts.core.arguments import require_storable


def owner_view(view: Callable[Concatenate[HttpRequest, Access, ...], HttpResponseBase]) -> Callable[..., Any]:
    """Call `view(request, access, ...)` for the signed-in owner, in their scope and time zone.

    A refusal that the view lets through undoes its writes and is shown as a message. A form that
    holds typed text should catch it and show itself again.
    """

    @never_cache
    @login_required
    @wraps(view)
    def wrapped(request: HttpRequest, **path: Any) -> HttpResponseBase:
        owner = cast(User, request.user)
        queried = [(name, value) for name, values in request.GET.lists() for value in values]
        try:
            for name, value in [*path.items(), *queried]:
                require_storable(str(value), name=name)
            with timezone.override(owner.zone), owner_scope(owner.pk):
                return view(request, Access.of_owner(owner), **path)
        except NotFound as refusal:
            raise Http404(refusal.message) from refusal
        except Refusal as refusal:
            messages.error(request, refusal.message)
            if request.method == "POST":
                return redirect_back(request)
            return render(request, "app.html", status=refusal.status)

    return wrapped


def redirect_back(request: HttpRequest) -> HttpResponseBase:
    """Return to the page of ours that the form was on."""
    page = request.headers.get("Referer", "")
    return redirect(page if url_has_allowed_host_and_scheme(page, {request.get_host()}) else "/app/")
