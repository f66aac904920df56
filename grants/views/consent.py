"""The consent page, as the code flow and the device flow reach it."""

from collections.abc import Callable

from csp.decorators import csp_replace
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from oauthlib.common import Request
from oauthlib.oauth2.rfc6749.errors import FatalClientError, InvalidClientIdError, OAuth2Error

from accounts.errors import RateLimited
from accounts.form_tokens import use_form_token
from accounts.ratelimit import count_attempt
from accounts.reauthentication import recent_sign_in_required
from contexts.core.access import Access
from contexts.kinds.pages.visibility import visible_pages
from contexts.web.decorators import owner_view
from grants.oauth import audiences, clients, consent, devices
from grants.oauth.consent import ConsentRequest
from grants.oauth.http import address_of, oauthlib_request
from grants.oauth.models import Client, Connection
from grants.oauth.redirects import destination_of
from grants.views.forms import TermsForm
from grants.views.preview import form_context

# Gives the page or redirect that follows an approval (a connection) or a refusal (None).
Answer = Callable[[Connection | None], HttpResponse]

# People behind one address share its limit on entering codes.
PEOPLE_PER_ADDRESS = 10


# Chromium applies `form-action` to every redirect after a form, and a client's callback may itself redirect.
@csp_replace({"form-action": None})
@never_cache
def authorize(request: HttpRequest) -> HttpResponseBase:
    try:
        query = oauthlib_request(request.GET)
        clients.refresh_document(query.client_id or "", address=address_of(request))
    except OAuth2Error as error:
        return _bad_request(request, error)
    except RateLimited as refusal:
        return _rate_limited(request, refusal)
    try:
        pending = consent.check_authorization(query)
    except FatalClientError as error:
        return _bad_request(request, error, blocked=_is_blocked(query.client_id))
    except OAuth2Error as error:
        back = consent.answer_url(query, error=error.error, error_description=error.description)
        # Anyone can register any redirect address, so a signed-out visitor is only sent there by a click.
        if request.user.is_authenticated:
            return _see_other(back)
        return _bad_request(request, error, back=back, destination=destination_of(back))

    @owner_view
    def page(request: HttpRequest, access: Access) -> HttpResponseBase:
        return _consent_page(request, access, pending, answer=lambda connection: _redirect_to_client(query, connection))

    response: HttpResponseBase = page(request)
    return response


@never_cache
@login_required
def device(request: HttpRequest) -> HttpResponseBase:
    # Counted before the page's transaction opens, so that nothing can roll a guess back.
    if request.GET.get("user_code"):
        limit = settings.ONESELF_OAUTH_CODE_ENTRIES_PER_HOUR
        try:
            count_attempt(f"user-code:{request.user.pk}", limit=limit, seconds=3600)
            count_attempt(f"user-code:{address_of(request)}", limit=limit * PEOPLE_PER_ADDRESS, seconds=3600)
        except RateLimited as refusal:
            return _rate_limited(request, refusal)
    response: HttpResponseBase = _device_page(request)
    return response


@owner_view
def _device_page(request: HttpRequest, access: Access) -> HttpResponseBase:
    typed = request.GET.get("user_code", "")
    waiting = devices.find_waiting(typed) if typed else None
    client = waiting and Client.objects.filter(client_id=waiting.client_id, blocked_at=None).first()
    if not (waiting and client):
        return render(request, "grants/device.html", {"typed": typed}, status=404 if typed else 200)

    def answer(connection: Connection | None) -> HttpResponse:
        devices.answer(waiting, connection=connection)
        return render(request, "grants/device_answered.html", {"connection": connection})

    pending = ConsentRequest(client=client, resources=waiting.resource)
    return _consent_page(request, access, pending, answer=answer, user_code=devices.with_dash(waiting.user_code))


@recent_sign_in_required
def _consent_page(
    request: HttpRequest, access: Access, pending: ConsentRequest, *, answer: Answer, user_code: str = ""
) -> HttpResponse:
    if request.POST.get("answer") == "deny":
        return answer(None)
    if others := audiences.handles_in(pending.resources) - {access.owner.handle}:
        return render(request, "grants/other_account.html", {"handle": min(others)}, status=403)
    earlier = consent.earlier_grants(access, pending)
    name = pending.client.name or pending.publisher or _("An agent with no name")
    form = TermsForm(request, access, label=name[:100], like=earlier[0] if earlier else None)
    replacing = request.POST.getlist("replace")
    if request.POST.get("answer") == "approve" and form.is_valid():
        use_form_token(request, form.state)
        return answer(consent.approve(access, pending, terms=form.terms, replacing=replacing))
    context = {
        "pending": pending,
        "name": name,
        "earlier": earlier,
        "replaceable": [grant for grant in earlier if not grant.connection.ended_at],
        "replacing": replacing,
        "user_code": user_code,
        "is_empty": not visible_pages(access).exists(),
    }
    return render(request, "grants/consent.html", context | form_context(request, access, form))


def _redirect_to_client(query: Request, connection: Connection | None) -> HttpResponse:
    if connection is None:
        return _see_other(consent.answer_url(query, error="access_denied"))
    return _see_other(consent.answer_url(query, code=consent.issue_code(connection, query)))


def _see_other(url: str) -> HttpResponse:
    """Django's own redirects refuse an app's scheme."""
    return HttpResponse(status=303, headers={"Location": url})


def _is_blocked(client_id: str | None) -> bool:
    return bool(Client.objects.filter(client_id=client_id, blocked_at__isnull=False).exists())


def _bad_request(request: HttpRequest, error: OAuth2Error, **context: object) -> HttpResponse:
    context |= {"error": error, "unknown": isinstance(error, InvalidClientIdError)}
    return render(request, "grants/bad_request.html", context, status=400)


def _rate_limited(request: HttpRequest, refusal: RateLimited) -> HttpResponse:
    response = render(request, "error.html", {"message": refusal.message}, status=refusal.status)
    response["Retry-After"] = refusal.retry_after
    return response
