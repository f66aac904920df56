"""The tags and filters for pages and facts: `{% load pages %}`."""

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from contexts.core.access import Tier
from contexts.kinds.pages.display import rough_date, without_markup
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.selectors.fact_review import is_due
from contexts.web.pages.dates import readable_date
from contexts.web.pages.fact_forms import version_of
from oneself_site.audiences import Audiences
from oneself_site.templatetags.interface import icon

register = template.Library()
register.filter(readable_date)
register.filter(is_due)
register.filter(rough_date)
register.filter(without_markup)


@register.filter
def with_version(fact: Fact) -> str:
    return f"{fact.public_id} {version_of(fact)}"


@register.filter
def shown_tier(fact: Fact) -> int:
    """A past or expired fact is private, whatever the tier of its page."""
    return Tier.PRIVATE if fact.ended or fact.is_expired else fact.tier


@register.filter
def would_share_again(audiences: Audiences, fact: Fact) -> bool:
    return audiences.would_share_again(fact)


@register.simple_tag(takes_context=True)
def readers(context: template.Context, source: str, tier: int) -> SafeString:
    """Who can see what is kept there. The view must supply `audiences`."""
    return format_html(
        '<span class="readers tier-{}" title="{}">{} {}</span>',
        Tier(tier).slug,
        _("Who can see it"),
        icon("globe" if tier == Tier.PUBLIC else "eye"),
        context["audiences"].summarize(source, tier),
    )


@register.simple_tag
def posts_to(name: str) -> SafeString:
    """The attributes of a button that sends its form to another address, with or without htmx."""
    return format_html('formaction="{0}" hx-post="{0}"', reverse(name))


@register.simple_tag
def address(name: str, **query: str) -> str:
    return reverse(name, query=query)
