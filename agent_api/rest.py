"""The REST transport: one DRF view for each path of the table."""

import base64
import json
from collections.abc import Mapping
from typing import Any

from allauth.account.internal.flows.reauthentication import did_recently_reauthenticate
from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import add_never_cache_headers
from rest_framework import exceptions
from rest_framework.authentication import SessionAuthentication
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import MultiPartParser
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.errors import Forbidden, Invalid, PayloadTooLarge, Refusal
from accounts.models import User
from accounts.recency import signed_in_recently
from agent_api.http import refusal_headers
from agent_api.invoke import invoke, outage_refusals
from agent_api.operation import Operation, Upload
from contexts.access import Access
from grants.credentials import authenticate, token_in


class AlwaysJson(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class OperationView(APIView):
    # By HTTP method.
    operations: Mapping[str, Operation] = {}

    authentication_classes = ()
    permission_classes = ()
    parser_classes = (MultiPartParser,)
    renderer_classes = (JSONRenderer,)
    content_negotiation_class = AlwaysJson

    @property
    def allowed_methods(self) -> list[str]:
        return list(self.operations)

    def perform_authentication(self, request: Request) -> None:
        """`_access_of` does it, once the operation is known. DRF's own would forget the signed-in user."""

    def call(self, request: Request, handle: str | None = None, **path: str) -> Response:
        operation = self.operations.get(request.method or "")
        if operation is None:
            raise exceptions.MethodNotAllowed(request.method or "")
        with outage_refusals():
            access = _access_of(request, operation, handle)
        return Response(invoke(access, operation, {**arguments_of(request, operation), **path}))

    get = post = put = patch = delete = options = call

    def handle_exception(self, exc: Exception) -> Response:
        match exc:
            case Refusal():
                refusal = exc
            case RequestDataTooBig():
                refusal = too_large()
            case exceptions.PermissionDenied():
                refusal = Forbidden(str(exc.detail))
            case exceptions.APIException():
                return Response(Invalid(str(exc.detail)).as_json(), status=exc.status_code)
            case SuspiciousOperation():
                refusal = Invalid(str(exc))
            case _:
                raise exc
        headers = refusal_headers(refusal, handle=self.kwargs.get("handle"))
        return Response(refusal.as_json(), status=refusal.status, headers=headers)

    def finalize_response(self, request: Request, response: HttpResponseBase, *args: Any, **kwargs: Any) -> Any:
        add_never_cache_headers(response)
        return super().finalize_response(request, response, *args, **kwargs)  # type: ignore[arg-type]


def too_large() -> PayloadTooLarge:
    return PayloadTooLarge(f"A request may be at most {settings.ONESELF_REQUEST_BYTES} bytes. Send it in parts.")


def arguments_of(request: Request, operation: Operation) -> dict[str, Any]:
    arguments: dict[str, Any] = request.query_params.dict()
    if request._request.content_type == "multipart/form-data":
        if operation.upload is None:
            raise Invalid(f"{operation.name} takes no file. Send its arguments as a JSON object.")
        return arguments | _uploaded(request, operation, operation.upload)
    # Read as JSON whatever the declared type, since `curl -d` declares a form.
    body = request._request.body
    try:
        sent = json.loads(body) if body.strip() else {}
    except (ValueError, RecursionError) as error:
        raise Invalid(f"The body is not JSON: {error}.") from None
    if not isinstance(sent, dict):
        raise Invalid("The body must be a JSON object of arguments.")
    return arguments | sent


def _uploaded(request: Request, operation: Operation, upload: Upload) -> dict[str, Any]:
    arguments: dict[str, Any] = request.POST.dict()
    file = request.FILES.get(upload.field)
    if file is None:
        raise Invalid(f"The multipart body has no file named “{upload.field}”.")
    if file.size > settings.ONESELF_REQUEST_BYTES:
        raise too_large()
    if "filename" in operation.input_schema["properties"]:
        arguments.setdefault("filename", file.name)
    return arguments | {upload.argument: base64.b64encode(file.read()).decode()}


def _access_of(request: Request, operation: Operation, handle: str | None) -> Access:
    token = token_in(request.headers)
    # A cookie counts only where no agent's credential does, and never beside one.
    owner = request._request.user if operation.owner_only and token is None else None
    if not isinstance(owner, User):
        return authenticate(token, path=request.path, handle=handle)
    # On Django's own request: DRF's would try to parse the body as a form, and refuse JSON.
    SessionAuthentication().enforce_csrf(request._request)  # type: ignore[arg-type]
    if handle not in (None, owner.handle):
        raise Forbidden("You are signed in to another account.")
    if operation.needs_recent_sign_in and not _is_recent(request._request):
        raise Forbidden("This needs a recent sign-in. Confirm yours at /accounts/reauthenticate/ and try again.")
    return Access.of_owner(owner)


def _is_recent(request: HttpRequest) -> bool:
    return signed_in_recently(request) or bool(did_recently_reauthenticate(request))
