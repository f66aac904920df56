from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.request import Request

from accounts.errors import Forbidden
from accounts.models import User
from grants.credentials import active_grant, token_in
from grants.models import Grant


class GrantAuthentication(BaseAuthentication):
    """An API key or an OAuth token. `request.auth` is its grant."""

    def authenticate(self, request: Request) -> tuple[User, Grant] | None:
        token = token_in(request.headers)
        if token is None:
            return None
        grant = active_grant(token, path=request.path, handle=_handle(request))
        return grant.owner, grant


class OwnerSessionAuthentication(SessionAuthentication):
    """The owner's session cookie. It counts only for the operations that no agent may call."""

    def authenticate(self, request: Request) -> tuple[User, None] | None:
        if not request.parser_context["view"].owner_only:
            return None
        signed_in = super().authenticate(request)
        if signed_in and _handle(request) not in (None, signed_in[0].handle):
            raise Forbidden("You are signed in to another account.")
        return signed_in

    def enforce_csrf(self, request: Request) -> None:
        # Django's request, so that a missing token is refused before the body is parsed.
        super().enforce_csrf(request._request)  # type: ignore[arg-type]


def _handle(request: Request) -> str | None:
    return request.resolver_match.kwargs.get("handle") if request.resolver_match else None
