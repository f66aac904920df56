"""Tells a service that is down from a bug, so that callers know to try again."""

import sys

from botocore import exceptions as s3
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults

from accounts.errors import Unavailable

OUTAGES = (OperationalError, InterfaceError, s3.ConnectionError, s3.HTTPClientError)
RETRY_AFTER_SECONDS = 5


def server_error(request: HttpRequest) -> HttpResponse:
    """The 500 handler, so it also sees errors from middleware, such as a failed session lookup."""
    if not _is_outage(sys.exception()):
        return defaults.server_error(request)
    refusal = Unavailable(_("OneSelf cannot reach its storage just now. Try again in a moment."))
    headers = {"Retry-After": str(RETRY_AFTER_SECONDS), "Cache-Control": "no-store"}
    if request.get_preferred_type(["application/json", "text/html"]) != "text/html":
        return JsonResponse(refusal.as_json(), status=refusal.status, headers=headers)
    # Rendered without the request, whose user and messages are in the database.
    page = render_to_string("503.html", {"message": refusal.message})
    return HttpResponse(page, status=refusal.status, headers=headers)


def _is_outage(error: BaseException | None) -> bool:
    if isinstance(error, s3.ClientError):
        return bool(error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0) >= 500)
    return isinstance(error, OUTAGES)
