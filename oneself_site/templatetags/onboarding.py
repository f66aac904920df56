from typing import Any

from django import template

from accounts.models import User
from contexts.core.access import Access
from oneself_site.onboarding.selectors import first_steps

register = template.Library()


@register.inclusion_tag("onboarding/next_step.html")
def next_step(owner: User) -> dict[str, Any]:
    """Lead a new person on to the first step that they have not done. Use it inside an `owner_view`."""
    return {"step": next((step for step in first_steps(Access.of_owner(owner)) if not step.is_done), None)}
