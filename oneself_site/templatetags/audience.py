"""Who an edit lets in or shuts out. It lives up here because the answer needs the grants."""

from typing import Any

from django import template

from contexts.changes.display import ShownEdit
from contexts.core.access import Tier
from grants.models import Grant

register = template.Library()


@register.inclusion_tag("changes/audience.html", takes_context=True)
def audience(context: template.RequestContext, shown: ShownEdit) -> dict[str, Any]:
    old, new = shown.old_tier, shown.new_tier
    was = Tier.PRIVATE if old is None else old
    if new is None or new == was == Tier.PRIVATE:
        return {}
    request = context["request"]
    if not hasattr(request, "grants_not_ended"):
        grants = Grant.objects.filter(owner=request.user, revoked_at=None).select_related("actor", "owner")
        request.grants_not_ended = [grant for grant in grants.order_by("pk") if not grant.is_expired]
    source = shown.edit.source
    readers = [(g.label, g.access.sees(source, was), g.access.sees(source, new)) for g in request.grants_not_ended]
    return {
        "tier": new.slug,
        "widens": new < was,
        "narrows": new > was,
        "gaining": [label for label, saw, sees in readers if sees and not saw],
        "losing": [label for label, saw, sees in readers if saw and not sees],
    }
