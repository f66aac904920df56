from collections.abc import Mapping
from typing import Any

import pybase64
from django.conf import settings
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.errors import Invalid
from accounts.models import User
from agent_api.invoke import invoke
from agent_api.operation import Operation
from agent_api.rest.exceptions import request_too_large
from agent_api.rest.permissions import HasRecentSignIn
from contexts.core.access import Access
from grants.models import Grant


@method_decorator(never_cache, name="dispatch")
class AgentView(APIView):
    """The base of every DRF view here."""

    owner_only = False

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if request.method not in self.allowed_methods:
            raise MethodNotAllowed(request.method or "")
        super().initial(request, *args, **kwargs)
        if "chunked" in request.headers.get("Transfer-Encoding", "").lower():
            # DRF takes a body with no declared length for an empty one.
            request.META["CONTENT_LENGTH"] = len(request.body)

    def get_access(self) -> Access:
        if isinstance(self.request.auth, Grant):
            return self.request.auth.access
        assert isinstance(self.request.user, User)
        return Access.of_owner(self.request.user)


class OperationView(AgentView):
    """Serves one path of the table of operations."""

    permission_classes: Any = (IsAuthenticated, HasRecentSignIn)
    # By HTTP method.
    operations: Mapping[str, Operation] = {}

    @property
    def allowed_methods(self) -> list[str]:
        return list(self.operations)

    @property
    def operation(self) -> Operation:
        return self.operations[self.request.method or ""]

    @property
    def owner_only(self) -> bool:  # type: ignore[override]
        return self.operation.owner_only

    def call(self, request: Request, handle: str | None = None, **path: str) -> Response:
        access = self.get_access()
        is_multipart = request._request.content_type == "multipart/form-data"
        body = _upload_arguments(request, self.operation) if is_multipart else request.data
        return Response(invoke(access, self.operation, {**request.query_params.dict(), **body, **path}))

    get = post = put = patch = delete = call


def _upload_arguments(request: Request, operation: Operation) -> dict[str, Any]:
    upload = operation.upload
    if upload is None:
        raise Invalid(f"{operation.name} takes no file. Send its arguments as a JSON object.")
    arguments: dict[str, Any] = request.POST.dict()
    file = request.FILES.get(upload.field)
    if file is None:
        raise Invalid(f"The multipart body has no file named “{upload.field}”.")
    if file.size > settings.ONESELF_REQUEST_BYTES:
        raise request_too_large()
    if "filename" in operation.input_schema["properties"]:
        arguments.setdefault("filename", file.name)
    return arguments | {upload.argument: pybase64.b64encode_as_string(file.read())}
