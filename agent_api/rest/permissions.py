from typing import Any

from allauth.account.internal.flows.reauthentication import did_recently_reauthenticate
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from accounts.reauthentication import signed_in_recently


class HasRecentSignIn(BasePermission):
    """Some operations need the owner to have just proved who they are, so that a browser left open is not enough."""

    message = "This needs a recent sign-in. Confirm yours at /accounts/reauthenticate/ and try again."

    def has_permission(self, request: Request, view: Any) -> bool:
        if request.auth is not None or not view.operation.needs_recent_sign_in:
            return True
        return signed_in_recently(request) or bool(did_recently_reauthenticate(request))
