"""Turning a public profile on and off."""

from django.utils import timezone

from contexts.core.access import Access
from publicsite.models import Profile
from publicsite.selectors.profiles import profile_of


def set_published(access: Access, *, published: bool) -> None:
    access.require_owner()
    if profile_of(access.owner).is_on != published:
        published_at = timezone.now() if published else None
        Profile.objects.update_or_create(owner=access.owner, defaults={"published_at": published_at})
