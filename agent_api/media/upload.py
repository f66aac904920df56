"""The one-time upload URL: a form for a person, and multipart or a bare body for curl."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from accounts.errors import Invalid, Refusal
from accounts.tenancy import owner_scope
from agent_api.http import refusal_response
from agent_api.invoke import outage_refusals
from contexts.core.access import Access
from contexts.kinds.files.models import UploadLink
from contexts.kinds.files.services.uploads import Uploaded, find_upload_link, upload_through
from grants.credentials import admit
from grants.models import Grant
from grants.receipts.services import record_receipt


# The token in the address is the only credential, so there is no cookie to forge a request with.
@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST", "PUT"])
def upload(request: HttpRequest, token: str) -> HttpResponse:
    is_browser = "text/html" in request.headers.get("Accept", "")
    link = None
    try:
        with outage_refusals():
            link = find_upload_link(token)
            access = _access_of(link)
            if request.method in ("GET", "HEAD"):
                return _page(request, link=link)
            uploaded = _receive(request, access, link)
    except Refusal as refusal:
        if is_browser:
            return _page(request, link=link, problem=refusal.message, status=refusal.status)
        return refusal_response(refusal)
    return _page(request, uploaded=uploaded) if is_browser else JsonResponse(uploaded.model_dump(mode="json"))


def _access_of(link: UploadLink) -> Access:
    """The grant's rights as they are now, not as they were when it asked for the link."""
    if link.actor == link.owner.actor:
        return Access.of_owner(link.owner)
    return admit(Grant.objects.select_related("owner", "actor").get(actor=link.actor))


def _receive(request: HttpRequest, access: Access, link: UploadLink) -> Uploaded:
    # Read one byte past the limit, which is enough to know that the file is too large.
    most = settings.ONESELF_FILE_BYTES + 1
    if request.method == "PUT" or request.content_type != "multipart/form-data":
        data, filename = request.read(most), ""
    elif file := request.FILES.get("file"):
        data, filename = file.read(most), file.name or ""
    else:
        raise Invalid(_("No file was sent. Choose one, or send it in a field named “file”."))
    with owner_scope(access.owner.pk):
        uploaded = upload_through(access, link, data=data, filename=filename)
        record_receipt(access, operation="file_upload", disclosed=uploaded.disclosed())
    return uploaded


def _page(request: HttpRequest, *, status: int = 200, **context: Any) -> HttpResponse:
    context["limit"] = settings.ONESELF_FILE_BYTES
    response = render(request, "files/upload_link.html", context, status=status)
    response["Referrer-Policy"] = "no-referrer"
    response["X-Robots-Tag"] = "noindex"
    return response
