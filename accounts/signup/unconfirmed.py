"""Sign-ups whose address nobody has confirmed yet. Anyone can type any address, so such a sign-up owns nothing.

A later sign-up with the same address replaces it. The two people's confirmation mails then look alike, so the address
is *disputed*: a link followed in any browser but the one that signed up removes the password that was chosen.
"""

import hashlib

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.core.cache import cache
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts.models import User
from accounts.signals import signup_replaced

DISPUTE_SECONDS = 30 * 24 * 60 * 60
_SESSION_KEY = "unconfirmed_user"


def remember_browser(request: HttpRequest, user: User) -> None:
    """Note that this browser has given the sign-up's password, or come from its provider."""
    request.session[_SESSION_KEY] = user.pk


def made_in_browser(request: HttpRequest) -> QuerySet[User]:
    return _signups().filter(pk=request.session.get(_SESSION_KEY, 0))


def replaceable(request: HttpRequest, *, handle: str, email: str) -> QuerySet[User]:
    """What a new sign-up replaces: any with its address, and this browser's own with its handle."""
    return _signups().filter(Q(email__iexact=email) | Q(handle=handle, pk__in=made_in_browser(request)))


def is_taken(email: str) -> bool:
    """Whether an account has confirmed the address, or was in use with it before the site sent mail."""
    in_use = User.objects.filter(email__iexact=email).exclude(pk__in=_signups())
    return bool(EmailAddress.objects.is_verified(email)) or in_use.exists()


def make_room(request: HttpRequest, *, handle: str, email: str) -> None:
    """Delete what stands in a new sign-up's way. Call it outside any transaction."""
    for user in replaceable(request, handle=handle, email=email):
        if user.pk != request.session.get(_SESSION_KEY):
            mark_disputed(email)
        signup_replaced.send(User, owner=user)
    if EmailAddress.objects.filter(email=email, verified=False, primary=False).delete()[0]:
        mark_disputed(email)


def mark_disputed(email: str) -> None:
    cache.set(_dispute_key(email), True, DISPUTE_SECONDS)


def may_be_anothers(request: HttpRequest, address: EmailAddress) -> bool:
    """Whether the person who confirms the address may not be the one who signed up with it."""
    elsewhere = _signups().filter(pk=address.user_id).exclude(pk__in=made_in_browser(request))
    return cache.has_key(_dispute_key(address.email)) and elsewhere.exists()


def remove_credentials(user: User) -> None:
    user.set_unusable_password()
    user.save(update_fields=["password"])
    unlink_providers(user)


def unlink_providers(user: User, **_signal: object) -> None:
    """Also runs after a password reset, by which the address's owner takes a sign-up over."""
    SocialAccount.objects.filter(user__in=_signups().filter(pk=user.pk)).delete()


def _signups() -> QuerySet[User]:
    """An account that was ever signed in to or holds anything is never among them, whatever its address."""
    if not settings.ONESELF_SENDS_MAIL:
        return User.objects.none()
    unused = User.objects.filter(last_login=None, usage__bytes=0, is_staff=False, is_active=True)
    return unused.exclude(emailaddress__verified=True)


def _dispute_key(email: str) -> str:
    return f"disputed-address:{hashlib.sha256(email.lower().encode()).hexdigest()}"
