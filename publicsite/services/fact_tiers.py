"""Showing one fact to a tier without the rest of its page."""

from django.utils.translation import gettext as _

from accounts.errors import Conflict
from contexts import grammar
from contexts.core.access import Access, Tier
from contexts.kinds.pages.selectors.fact_review import require_fact
from contexts.kinds.pages.services.fact_review import move_fact
from contexts.kinds.pages.services.pages import Draft


def show_fact(access: Access, *, id: str, tier: Tier, source: str = "") -> None:
    """Everything has the tier of its page, so the fact moves to a page of facts that has this one."""
    fact = require_fact(access, id)
    source = source or fact.source
    if (fact.source, fact.tier) == (source, tier):
        return
    draft = Draft.open(access, f"{source}/facts")
    if tier != Tier.PRIVATE or (draft.page and draft.page.tier != tier):
        draft = Draft.open(access, f"{source}/facts-{tier.slug}")
    if draft.page is None:
        draft.save(grammar.new_page(title=_("Facts"), visibility=tier.slug), action="show_fact")
    elif draft.page.tier != tier:
        raise Conflict(
            _("The fact would move to “%(page)s”, which has another tier. Rename that page, or change its tier.")
            % {"page": draft.item}
        )
    move_fact(access, id=id, to=draft.item)
