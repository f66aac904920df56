from collections.abc import Iterator

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers
from django.views.decorators.http import require_safe

from accounts.errors import Refusal
from accounts.ratelimit import count_call
from accounts.tenancy import owner_scope
from agent_api.http import refusal_response
from agent_api.invoke import outage_refusals
from contexts.core.access import Access
from contexts.core.results import Seen
from contexts.kinds.files.downloads import file_response, visitor_accesses
from contexts.kinds.files.visibility import no_such_file, visible_files
from grants.credentials import authenticate, token_in
from grants.oauth.http import address_of
from grants.receipts.services import record_receipt

# One page can show many images.
_IMAGES_PER_CALL = 10


@require_safe
def media(request: HttpRequest, id: str, handle: str | None = None) -> HttpResponse:
    try:
        with outage_refusals():
            return _serve(request, id, handle)
    except Refusal as refusal:
        response = refusal_response(refusal, handle=handle)
        add_never_cache_headers(response)
        return response


def _serve(request: HttpRequest, id: str, handle: str | None) -> HttpResponse:
    for access in _candidate_accesses(request, id, handle):
        if handle is not None and handle.lower() != access.owner.handle:
            continue
        with owner_scope(access.owner.pk):
            file = visible_files(access).filter(public_id=id).first()
            if file is None:
                continue
            record_receipt(access, operation="download", disclosed=[Seen(id, file.sha256)])
        response = file_response(request, access, file)
        if access.actor is None:
            response["Access-Control-Allow-Origin"] = "*"
        return response
    raise no_such_file(id)


def _candidate_accesses(request: HttpRequest, id: str, handle: str | None) -> Iterator[Access]:
    """The rights to try in turn: the token's alone if there is one, else the signed-in owner's, then a visitor's."""
    if token := token_in(request.headers):
        yield authenticate(token, path=request.path, handle=handle)
        return
    if not _is_embedded_elsewhere(request) and request.user.is_authenticated:
        yield Access.of_owner(request.user)
    count_call(f"media:{address_of(request)}", limit=settings.ONESELF_PUBLIC_CALLS_PER_MINUTE * _IMAGES_PER_CALL)
    yield from visitor_accesses(id)


def _is_embedded_elsewhere(request: HttpRequest) -> bool:
    """A page on another origin, such as an uploaded site, must not embed private files through the owner's cookie."""
    is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    return is_foreign and request.headers.get("Sec-Fetch-Dest") != "document"
