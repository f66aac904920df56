"""What every new account starts with."""

from collections.abc import Callable

from accounts.models import Actor, Usage, User
from accounts.tenancy import owner_scope

_furnishers: list[Callable[[User], None]] = []


def on_opening(furnish: Callable[[User], None]) -> None:
    """Let an app above this one add its part to each new account."""
    _furnishers.append(furnish)


def open_account(user: User) -> None:
    """Furnish a user who has just been saved. Call it in the transaction that saves them."""
    with owner_scope(user.pk):
        Usage.objects.create(owner=user)
        user.actor = Actor.objects.create(owner=user, kind=Actor.Kind.OWNER, label=user.handle)
        for furnish in _furnishers:
            furnish(user)
