from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from rest_framework import exceptions
from rest_framework.response import Response

from accounts.errors import Forbidden, Invalid, PayloadTooLarge, Refusal
from agent_api.http import refusal_headers
from agent_api.invoke import database_unavailable
from grants.credentials import missing_credential


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    """Gives every expected error the API's shape: `{"error": …, "message": …}`."""
    match error:
        case Refusal():
            refusal = error
        case exceptions.NotAuthenticated():
            refusal = missing_credential()
        case exceptions.PermissionDenied():
            refusal = Forbidden(str(error.detail))
        case exceptions.APIException():
            return Response(Invalid(str(error.detail)).as_json(), status=error.status_code)
        case RequestDataTooBig():
            refusal = request_too_large()
        case SuspiciousOperation():
            refusal = Invalid(str(error))
        case OperationalError() | InterfaceError():
            refusal = database_unavailable(error)
        case _:
            return None
    headers = refusal_headers(refusal, handle=context["kwargs"].get("handle"))
    return Response(refusal.as_json(), status=refusal.status, headers=headers)


def request_too_large() -> PayloadTooLarge:
    return PayloadTooLarge(f"A request may be at most {settings.ONESELF_REQUEST_BYTES} bytes. Send it in parts.")
