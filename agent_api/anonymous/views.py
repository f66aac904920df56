from typing import Any

from django.http import HttpRequest
from rest_framework.request import Request
from rest_framework.response import Response

from agent_api.rest.throttling import VisitorThrottle
from agent_api.rest.views import OperationView
from contexts.core.access import Access
from publicsite.selectors.profiles import require_open_profile, visitor_of

# Any web page may call these routes. That is safe because they ignore cookies and keys.
_OPEN_CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Content-Type",
    "Access-Control-Expose-Headers": "Retry-After",
    "Access-Control-Max-Age": "86400",
    "X-Robots-Tag": "noindex",
}


class AnonymousView(OperationView):
    authentication_classes = ()
    permission_classes = ()
    throttle_classes = (VisitorThrottle,)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # A browser's preflight request is always answered, and is not counted.
        if request.method != "OPTIONS":
            super().initial(request, *args, **kwargs)

    def get_access(self) -> Access:
        return visitor_of(require_open_profile(self.kwargs["handle"]))

    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
        return Response(status=204)

    @property
    def default_response_headers(self) -> dict[str, str]:
        return super().default_response_headers | _OPEN_CORS
