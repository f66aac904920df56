"""Who can see an item, in words: the names of the agents and share links that reach its source and tier."""

from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from contexts.core.access import Tier
from grants.models import Grant
from publicsite.selectors.profiles import profile_of

MOST_NAMED = 3


class Audiences:
    """Reads an owner's grants once, for a page that describes many items."""

    def __init__(self, owner: User) -> None:
        grants = Grant.objects.filter(owner=owner, revoked_at=None).select_related("actor", "owner").order_by("pk")
        self._readers = [(grant.label, grant.access) for grant in grants if not grant.is_expired]
        self._has_public_profile = profile_of(owner).is_on

    def names(self, source: str, tier: int) -> list[str]:
        return [label for label, access in self._readers if access.sees(source, tier)]

    def summarize(self, source: str, tier: int) -> str:
        """For the rows of a list, where the same names on each would hide the row whose readers differ."""
        is_every_agent = all(access.sees(source, tier) != access.is_guest for _label, access in self._readers)
        if tier != Tier.PUBLIC and is_every_agent and len(self.names(source, tier)) > 1:
            return _("You and all your agents")
        return self.describe(source, tier)

    def describe(self, source: str, tier: int, *, most: int = MOST_NAMED) -> str:
        if tier == Tier.PUBLIC and self._has_public_profile:
            return _("Anyone on the internet")
        names = self.names(source, tier)
        if not names:
            return _("Only you")
        if len(names) <= most:
            return str(get_text_list([_("You"), *names], _("and")))
        named = ngettext("You, %(names)s and %(count)s other", "You, %(names)s and %(count)s others", len(names) - 1)
        return named % {"names": names[0], "count": len(names) - 1}
