"""The form with which any visitor reports a public page."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.errors import Invalid, NotFound, RateLimited, Refusal
from accounts.ratelimit import count_attempt
from grants.oauth.http import address_of
from publicsite.moderation.forms import ReportForm
from publicsite.moderation.services.reports import Target, file_report, find_target, preview_target
from publicsite.selectors.profiles import count_visit, require_open_profile
from publicsite.views.decorators import NOT_INDEXED, with_headers

HOUR = 60 * 60


@never_cache
def report(request: HttpRequest, handle: str) -> HttpResponse:
    try:
        response = _take_report(request, _target(request, handle))
    except (NotFound, Invalid):
        response = render(request, "404.html", status=NotFound.status)
    except Refusal as refusal:
        response = render(request, "error.html", {"message": refusal.message}, status=refusal.status)
        with_headers(response, refusal.headers)
    return with_headers(response, NOT_INDEXED)


def thanks(request: HttpRequest) -> HttpResponse:
    return with_headers(render(request, "moderation/thanks.html"), NOT_INDEXED)


def _target(request: HttpRequest, handle: str) -> Target:
    count_visit(request)
    if token := request.GET.get("preview"):
        return preview_target(handle, token)
    return find_target(require_open_profile(handle), page=request.GET.get("page", ""), site="site" in request.GET)


def _take_report(request: HttpRequest, target: Target) -> HttpResponse:
    form = ReportForm(request.POST if request.method == "POST" else None)
    context = {"form": form, "target": target}
    if not form.is_valid():
        return render(request, "moderation/report.html", context)
    try:
        count_attempt(f"report:{address_of(request)}", limit=settings.ONESELF_REPORTS_PER_HOUR, seconds=HOUR)
    except RateLimited as refusal:
        form.add_error(None, _("Many reports have come from your address this hour. Send this one later."))
        return with_headers(render(request, "moderation/report.html", context, status=refusal.status), refusal.headers)
    file_report(target, **form.cleaned_data)
    return redirect("moderation:thanks")
