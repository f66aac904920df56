"""Who may make an account."""

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from accounts.signup.models import Invitation, Mode, SignupPolicy


def current_mode() -> Mode:
    return Mode(SignupPolicy.objects.values_list("mode", flat=True).first() or settings.ONESELF_SIGNUP)


def set_mode(mode: Mode) -> None:
    SignupPolicy.objects.update_or_create(pk=1, defaults={"mode": mode})


def is_usable(code: str) -> bool:
    return _usable(code).exists()


def use_invitation(code: str) -> bool:
    """Of two people who sign up with one code at once, this is true for one."""
    return bool(_usable(code).update(used_at=timezone.now()))


def _usable(code: str) -> QuerySet[Invitation]:
    return Invitation.objects.filter(code=code.lower(), used_at=None, expires_at__gt=timezone.now())
