"""What every new account starts with."""

from collections.abc import Callable

from allauth.account.models import EmailAddress
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.handles import clean_handle
from accounts.models import Actor, Usage, User
from accounts.tenancy import owner_scope

_set_up_hooks: list[Callable[[User], None]] = []


def on_account_created(hook: Callable[[User], None]) -> None:
    """Let an app above this one add its part to each new account."""
    _set_up_hooks.append(hook)


def open_account(user: User) -> None:
    """Create the rows that a new user needs. Call it in the transaction that saves the user."""
    with owner_scope(user.pk):
        Usage.objects.create(owner=user)
        user.actor = Actor.objects.create(owner=user, kind=Actor.Kind.OWNER, label=user.handle)
        for hook in _set_up_hooks:
            hook(user)


def add_verified_user(*, handle: str, email: str, password: str | None, staff: bool = False) -> User:
    """An account that skips sign-up. With no password, its owner sets one through "forgot password"."""
    user = User(handle=clean_handle(handle), email=email.strip().lower(), is_staff=staff, is_superuser=staff)
    validate_email(user.email)
    if EmailAddress.objects.filter(email=user.email).exists() or User.objects.filter(email__iexact=user.email).exists():
        raise ValidationError(_("Another account has that email address."))
    if password is not None:
        validate_password(password, user)
    user.set_password(password)
    with transaction.atomic():
        user.save()
        EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
        open_account(user)
    return user
