"""Stops a form from acting on something that changed after the form was shown."""

from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.errors import Conflict


def is_stale(request: HttpRequest, version: str) -> bool:
    """Whether the form has a hidden `version` that is not this present one."""
    return request.POST.get("version", version) != version


def require_shown(request: HttpRequest, version: str) -> None:
    if is_stale(request, version):
        raise Conflict(_("This changed after you opened the form, so nothing was saved. Check it as it is now."))
