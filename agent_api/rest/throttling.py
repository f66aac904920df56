"""These count in Redis, together with MCP and the public pages. Past the limit they raise `RateLimited`."""

from typing import Any

from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from grants.credentials import record_call
from grants.models import Grant
from publicsite.selectors.profiles import count_visit


class GrantThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        if isinstance(request.auth, Grant):
            record_call(request.auth)
        return True


class VisitorThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        count_visit(request)
        return True
