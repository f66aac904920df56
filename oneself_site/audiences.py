"""Who can see an item, in words: the names of the agents and share links that reach its source and tier."""

from dataclasses import dataclass

from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from accounts.models import User
from contexts.core.access import Access, Level, Tier
from contexts.kinds.pages.models import Fact, Page
from grants.models import Grant
from grants.selectors import status_of
from publicsite.selectors.profiles import profile_of

MOST_NAMED = 3
MOST_EXCEPTIONS = 2


@dataclass(frozen=True)
class _Reader:
    name: str
    access: Access


class Audiences:
    """Reads an owner's grants once, for a page that describes many items."""

    def __init__(self, owner: User) -> None:
        grants = Grant.objects.filter(owner=owner, revoked_at=None)
        grants = grants.select_related("actor", "owner", "connection__client").order_by("pk")
        # A paused agent counts, since it reads again when it is resumed.
        self._readers = [_Reader(_name(one), one.access) for one in grants if status_of(one) in ("active", "paused")]
        self.has_public_profile = profile_of(owner).is_on
        self._shared_pages = set(Page.objects.filter(owner=owner, tier__lt=Tier.PRIVATE).values_list("pk", flat=True))

    def would_share_again(self, fact: Fact) -> bool:
        """Whether it is private only because it is past or expired."""
        return bool(fact.ended or fact.is_expired) and fact.page_id in self._shared_pages

    def names(self, source: str, tier: int) -> list[str]:
        return [reader.name for reader in self._readers if reader.access.sees(source, tier)]

    def history_readers(self, source: str) -> list[str]:
        """Those who can read the earlier versions of a page there, and so a fact that has left it."""
        return [reader.name for reader in self._readers if reader.access.rule(source).level >= Level.WRITE]

    def summarize(self, source: str, tier: int, *, most: int = MOST_NAMED) -> str:
        """For the rows of a list, where the same names on each would hide the row whose readers differ."""
        seeing = [reader for reader in self._readers if reader.access.sees(source, tier)]
        if tier == Tier.PUBLIC or any(reader.access.is_guest for reader in seeing):
            return self.describe(source, tier, most=most)
        left_out = [one.name for one in self._readers if not one.access.is_guest and not one.access.sees(source, tier)]
        if len(seeing) > 1 and not left_out:
            return _("You and all your agents")
        if len(seeing) > MOST_NAMED and len(left_out) <= MOST_EXCEPTIONS:
            return _("You and all your agents except %(names)s") % {"names": listed(left_out)}
        return self.describe(source, tier, most=most)

    def describe(self, source: str, tier: int, *, most: int = MOST_NAMED) -> str:
        if tier == Tier.PUBLIC and self.has_public_profile:
            return _("Anyone on the internet")
        if tier == Tier.PUBLIC:
            return _("Anyone, once you turn your public profile on")
        names = self.names(source, tier)
        if not names:
            return _("Only you")
        if len(names) <= most:
            return listed([_("You"), *names])
        named = ngettext("You, %(names)s and %(count)s other", "You, %(names)s and %(count)s others", len(names) - 1)
        return named % {"names": names[0], "count": len(names) - 1}


def listed(names: list[str]) -> str:
    """Django's own separator is not the one that Chinese puts between names."""
    leading = [pgettext("between names", ", ").join(names[:-1])] if names[1:] else []
    return str(get_text_list([*leading, *names[-1:]], _("and")))


def _name(grant: Grant) -> str:
    if grant.kind == Grant.Kind.SHARE:
        return _("%(name)s (by link)") % {"name": grant.label}
    return _("%(name)s (paused)") % {"name": grant.label} if grant.paused_at else grant.label
