"""The tags and filters that pages share: `{% load interface %}`."""

from datetime import datetime, timedelta
from typing import Any

from django import template
from django.templatetags.static import static
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from accounts.tenancy import owner_scope
from contexts.core.access import Access, Tier
from contexts.core.markdown import render_markdown
from oneself_site.inbox.selectors import waiting_count
from oneself_site.navigation import Navigation, navigation_for

register = template.Library()

_AUDIENCES = {
    Tier.PRIVATE: gettext_lazy("You, and agents that you have allowed"),
    Tier.FRIEND: gettext_lazy("Also friends with a share link"),
    Tier.RECRUITER: gettext_lazy("Also friends and recruiters with a share link"),
    Tier.PUBLIC: gettext_lazy("Anyone, once your public profile is on"),
}

register.filter("markdown", render_markdown)


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"></use></svg>', static("img/icons.svg"), name
    )


@register.inclusion_tag("components/tier.html")
def tier_badge(tier: int | str) -> dict[str, Any]:
    known = Tier.named(tier) if isinstance(tier, str) else Tier(tier)
    return {"name": known.slug, "label": known.label, "audience": _AUDIENCES[known]}


@register.filter
def audience(tier: int) -> str:
    return str(_AUDIENCES[Tier(tier)])


@register.filter
def when(moment: datetime | None) -> str:
    """How long ago if that is within a week, else the date; the exact time is in its tooltip."""
    if not moment:
        return ""
    local = timezone.localtime(moment)
    age = timezone.now() - moment
    if abs(age) < timedelta(minutes=1):
        text = _("just now")
    elif timedelta(0) < age < timedelta(days=7):
        text = _("%(time)s ago") % {"time": timesince(moment, depth=1)}
    else:
        text = date_format(local)
    exact = date_format(local, "Y-m-d H:i:s T")
    return format_html('<time datetime="{}" title="{}">{}</time>', local.isoformat(), exact, text)


@register.simple_tag(takes_context=True)
def navigation(context: template.RequestContext) -> Navigation:
    return navigation_for(context["request"].user, context["request"].path)


@register.simple_tag
def inbox_count(owner: User) -> int:
    with owner_scope(owner.pk):
        return waiting_count(Access.of_owner(owner))
