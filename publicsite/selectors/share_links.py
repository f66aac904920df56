"""Finding share links, and the rights of their readers."""

from collections.abc import Collection
from dataclasses import replace

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.errors import Forbidden, Invalid, NotFound, Unauthorized
from contexts.core.access import Access, Level, Role, Rule, Tier
from grants.credentials import admit, digest
from grants.models import Grant

PREFIX = "oss_"
SHARED_TIERS = (Tier.RECRUITER, Tier.FRIEND)


def preview_access(access: Access, *, tier: Tier, sources: Collection[str]) -> Access:
    """What a link with these terms would see."""
    return Access(owner=access.owner, role=Role.GUEST, rules=share_rules(tier, sources))


def share_links_of(access: Access) -> QuerySet[Grant]:
    access.require_owner()
    return Grant.objects.filter(owner=access.owner, kind=Grant.Kind.SHARE).select_related("actor").order_by("-pk")


def find_grant(token: str, path: str) -> Grant | None:
    if not token.startswith(PREFIX):
        return None
    return Grant.objects.select_related("owner", "actor").filter(share_link__digest=digest(token)).first()


def share_path(token: str) -> str:
    return f"/s/{token}/"


def reader_of(token: str) -> Access:
    """The rights of whoever holds the link. One that has ended, for any reason, looks as if it never existed."""
    ended = NotFound(_("This link has ended, or never existed. Ask its owner for a new one."))
    grant = find_grant(token, "")
    if grant is None:
        raise ended
    try:
        return replace(admit(grant), page_root=f"{share_path(token)}p/")
    except (Unauthorized, Forbidden):
        raise ended from None


def share_rules(tier: Tier, sources: Collection[str]) -> dict[str, Rule]:
    if tier not in SHARED_TIERS:
        raise Invalid(_("A share link is for the recruiter tier or the friend tier."))
    return dict.fromkeys(sources, Rule(Level.READ, tier))
