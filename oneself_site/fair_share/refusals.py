"""The answer to a request that never reaches Django: a page for a browser, and JSON for a program."""

from io import BytesIO

from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from accounts.errors import PayloadTooLarge, RateLimited, Refusal

RETRY_AFTER_SECONDS = 2


def too_many(request: Request) -> Response:
    with _in_language_of(request):
        message = _("Too many requests at once. Nothing was done with this one: send it again in a few seconds.")
    return response_to(request, RateLimited(message, retry_after=RETRY_AFTER_SECONDS))


def response_to(request: Request, refusal: Refusal) -> Response:
    if not _is_browser(request):
        return JSONResponse(refusal.as_json(), refusal.status, refusal.headers)
    with _in_language_of(request):
        is_too_large = isinstance(refusal, PayloadTooLarge)
        message = _("That is too large to upload. Shrink or split it.") if is_too_large else refusal.message
        page = render_to_string([f"{refusal.status}.html", "error.html"], {"message": message})
    return HTMLResponse(page, refusal.status, refusal.headers)


def _is_browser(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


def _in_language_of(request: Request) -> translation.override:
    if not _is_browser(request):
        return translation.override(settings.LANGUAGE_CODE)
    return translation.override(translation.get_language_from_request(ASGIRequest(request.scope, BytesIO())))
