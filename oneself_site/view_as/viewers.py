"""Whose eyes the owner can borrow."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from contexts.core.access import Access, Tier
from grants.models import Grant


@dataclass(frozen=True)
class Viewer:
    id: str
    label: str
    access: Access
    # Set while the viewer is refused altogether. The preview shows what they would otherwise get.
    is_stopped: bool = False


def viewers_of(access: Access) -> list[Viewer]:
    """Agents and share links, the newest first, then the tiers."""
    access.require_owner()
    grants = Grant.objects.filter(owner=access.owner, revoked_at=None).select_related("actor", "owner").order_by("-pk")
    tiers = {Tier.FRIEND: _("A friend"), Tier.RECRUITER: _("A recruiter"), Tier.PUBLIC: _("The public")}
    return [
        *(Viewer(one.public_id, one.label, one.access, one.is_expired or bool(one.paused_at)) for one in grants),
        *(Viewer(tier.slug, label, Access.of_visitor(access.owner, tier=tier)) for tier, label in tiers.items()),
    ]
