"""Stops a form that grants or publishes from acting twice, or from acting on a state that has since changed.

The form carries a hidden token of two parts: a random id, and a digest of the state that its page showed.
"""

import hashlib
import json
import secrets

from django.core.cache import cache
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.errors import Conflict

FIELD = "once"
REMEMBERED_SECONDS = 30 * 24 * 60 * 60


class AlreadySent(Conflict):
    pass


def form_token(request: HttpRequest, state: object = None) -> str:
    """The value of the hidden `once` field. A form that is shown again with errors keeps its token."""
    return request.POST.get(FIELD) or new_form_token(state)


def new_form_token(state: object = None) -> str:
    return f"{secrets.token_hex(16)}.{_digest(state)}"


def use_form_token(request: HttpRequest, state: object = None) -> None:
    """Refuse a form that was sent before, or whose `state` is no longer what `form_token` was given.

    Call it in the transaction of the write: the cache is a table, so a write that fails leaves the token unused.
    """
    token = request.POST.get(FIELD)
    if not token:
        # A page of 0.1.0, or a script written for one. The token guards only against slips; forgery is CSRF's job.
        return
    if not cache.add(f"form:{request.user.pk}:{_digest(token)}", True, REMEMBERED_SECONDS):
        raise AlreadySent(_("That form was sent already, so nothing more was done."))
    if token.partition(".")[2] != _digest(state):
        raise Conflict(_("This changed after you opened the form, so nothing was saved. Check it as it is now."))


def _digest(state: object) -> str:
    return hashlib.sha256(json.dumps(state, sort_keys=True, default=str).encode()).hexdigest()[:32]
