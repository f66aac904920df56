"""Sensitive actions ask for a recent sign-in, so that a browser left open is not enough for them."""

import time
from collections.abc import Callable
from typing import Any

from allauth.account.decorators import reauthentication_required
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBase

SIGNED_IN_AT = "signed_in_at"

View = Callable[..., HttpResponseBase]


def note_sign_in(request: HttpRequest, **_signal: Any) -> None:
    request.session[SIGNED_IN_AT] = time.time()


def signed_in_recently(request: HttpRequest) -> bool:
    age: float = time.time() - request.session.get(SIGNED_IN_AT, 0)
    return age < settings.ACCOUNT_REAUTHENTICATION_TIMEOUT


def recent_sign_in_required(view: View) -> View:
    """Ask for the password or a second factor again, then go on with the request. Put it outermost."""
    guarded: View = login_required(reauthentication_required(view))
    return guarded


def recent_sign_in_required_to_post(view: View) -> View:
    """The same, for a page that may be read at any time."""
    guarded: View = login_required(reauthentication_required(view, allow_get=True))
    return guarded
