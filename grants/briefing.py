"""The `who_am_i` operation. It is here because receipts tell when an agent last had a briefing."""

from datetime import datetime

from django.db.models import QuerySet

from contexts.core.access import Access
from contexts.core.sql_cache import compiled
from contexts.core.vector import Vector
from contexts.features.briefing.selectors import DEFAULT_BUDGET, Briefing, make_briefing
from grants.models import Receipt


def who_am_i(
    access: Access,
    *,
    viewer_tier: str | None = None,
    topic: str | None = None,
    project: str | None = None,
    budget_tokens: int = DEFAULT_BUDGET,
    vector: Vector | None = None,
) -> Briefing:
    return make_briefing(
        access.in_project(project).as_seen_by(viewer_tier),
        topic=topic or "",
        vector=vector,
        budget_tokens=budget_tokens,
        new_since=_briefing_times.first(access) if access.actor else None,
    )


@compiled
def _briefing_times(access: Access) -> QuerySet[Receipt, datetime]:
    receipts = Receipt.objects.filter(owner=access.owner, actor=access.actor, operation=who_am_i.__name__)
    return receipts.order_by("-at").values_list("at", flat=True)
