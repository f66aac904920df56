"""Whether a person has a public profile, and the rights of its visitors."""

from dataclasses import replace

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.errors import NotFound
from accounts.models import User
from accounts.ratelimit import count_call
from contexts.core.access import Access
from grants.oauth.http import address_of
from publicsite.models import Profile


def profile_of(owner: User) -> Profile:
    """The owner's profile, or an unsaved one that is turned off."""
    profile = Profile.objects.filter(owner=owner).first() or Profile()
    profile.owner = owner
    return profile


def visited_profile(request: HttpRequest, handle: str) -> Profile:
    count_visit(request)
    return require_open_profile(handle)


def require_open_profile(handle: str) -> Profile:
    """A profile that is off, or whose owner is suspended, is refused exactly as one that does not exist."""
    profile = open_profile(handle)
    if profile is None:
        raise NotFound(_("There is no public profile at this address."))
    return profile


def open_profile(handle: str) -> Profile | None:
    return open_profiles().filter(owner__handle=handle.lower()).first() if handle.isprintable() else None


def count_visit(request: HttpRequest) -> None:
    count_call(f"visitor:{address_of(request)}", limit=settings.ONESELF_PUBLIC_CALLS_PER_MINUTE)


def visitor_of(profile: Profile) -> Access:
    return replace(Access.of_visitor(profile.owner), page_root=f"{profile.path}p/")


def visitor_access(owner: User) -> Access | None:
    profile = open_profiles().filter(owner=owner).first()
    return None if profile is None else visitor_of(profile)


def open_profiles() -> QuerySet[Profile]:
    profiles = Profile.objects.select_related("owner")
    return profiles.filter(published_at__isnull=False, owner__suspended_at=None, owner__is_active=True)
