from typing import Any

from django import template
from django.http import HttpRequest

from publicsite.moderation.models import Decision

register = template.Library()


@register.inclusion_tag("moderation/banner.html")
def moderation_banner(request: HttpRequest) -> dict[str, Any]:
    """Tells the owner of a decision until they have read it, and of a suspension while it lasts."""
    if not request.user.is_authenticated:
        return {}
    news = Decision.objects.filter(owner=request.user, is_news=True).order_by("pk").values_list("pk", flat=True)
    return {"is_suspended": request.user.is_suspended, "news": news.last()}
