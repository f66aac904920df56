"""Who may use the console, and on whom. A moderator is `is_staff`; an administrator is a superuser too."""

from django.utils.translation import gettext as _

from accounts.errors import Forbidden
from accounts.models import User


def is_moderator(user: User) -> bool:
    return user.is_active and user.is_staff and not user.is_suspended


def has_authority(moderator: User, over: User) -> bool:
    """A moderator judges neither their own case nor a colleague's."""
    return is_moderator(moderator) and (moderator.is_superuser or not over.is_staff)


def may_suspend(moderator: User, owner: User) -> bool:
    """Nobody may suspend themselves: it locks them out of the console, where it would be lifted."""
    return has_authority(moderator, owner) and owner.pk != moderator.pk


def may_set_role(moderator: User, user: User) -> bool:
    return is_moderator(moderator) and moderator.is_superuser and not user.is_superuser


def require_authority(moderator: User, over: User) -> None:
    if not has_authority(moderator, over):
        raise Forbidden(_("Only an administrator can act on a moderator’s account."))
