"""Which names a person may take."""

import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import RetiredHandle, User

_SHAPE = re.compile(r"[a-z0-9][a-z0-9_-]{1,29}")

# Names that could pass for the service, its staff or one of its addresses.
RESERVED = frozenset(
    """
    about abuse account accounts admin administrator anonymous api app assets auth billing docs healthz help
    login logout mail mcp me media metrics moderator null oauth official oneself openapi operator owner pcp
    postmaster privacy public readyz root security settings signin signup staff static status support system
    terms undefined user users webmaster well-known www you
    """.split()  # noqa: SIM905
)


def clean_handle(text: str) -> str:
    """The handle as it is stored, if it is well formed and free."""
    handle = text.strip().lower()
    if not _SHAPE.fullmatch(handle):
        raise ValidationError(
            _("A handle has 2 to 30 letters (a-z), digits, hyphens or underscores, and starts with a letter or digit.")
        )
    if handle in RESERVED:
        raise ValidationError(_("That handle is reserved. Choose another."))
    if User.objects.filter(handle=handle).exists() or RetiredHandle.objects.filter(handle=handle).exists():
        raise ValidationError(_("That handle is taken. Choose another."))
    return handle
