"""Facts that have probably stopped being true. The owner is asked about only a few each week."""

import re
from datetime import timedelta
from itertools import islice

from django.utils import timezone

from contexts.changes.models import Change
from contexts.core.access import Access
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.selectors.fact_review import CERTAIN, due_facts
from contexts.kinds.pages.visibility import visible_facts

ASKED_A_WEEK = 3
# How long a fact that is worded as temporary is taken to hold, and the owner's word for it too.
LIFETIME = timedelta(days=90)
MOST_EXAMINED = 1000

_TEMPORARY = re.compile(
    r"\b(currently|right now|at the moment|for now|these days|lately|recently|temporar\w+|soon|upcoming|pregnant"
    r"|(this|next) (week|weekend|month|year|term|semester|spring|summer|autumn|fall|winter)|tomorrow|deadline"
    r"|plans to|about to|going to|hopes to|planning|preparing|considering|recovering|renovating|interviewing"
    r"|(training|saving|looking|waiting|applying|studying|shopping) for|(working|waiting) on"
    r"|trying to|thinking (of|about))\b"
    r"|正在|目前|最近|近期|暂时|打算|计划|准备|备考|备战|备孕|怀孕|即将|在找|在学|考虑|今年|明年|这个月|下个?月|下周|本周",
    re.IGNORECASE,
)


def stale_facts(access: Access) -> list[Fact]:
    """Those whose end date is near or past come first. Each answer uses up one of the week's questions."""
    access.require_owner()
    room = max(ASKED_A_WEEK - _answered_this_week(access), 0)
    cutoff = timezone.now() - LIFETIME
    aged = visible_facts(access).filter(expires_at=None, since__lte=str(cutoff.date()))
    unchecked = aged.exclude(author=access.author, stated_at__gt=cutoff).order_by("-since", "-pk")
    candidates = unchecked.values_list("pk", "statement")[:MOST_EXAMINED]
    temporary = islice((pk for pk, statement in candidates if _TEMPORARY.search(statement)), room)
    found = due_facts(access) | visible_facts(access).filter(pk__in=list(temporary))
    return list(found.select_related("author").order_by("expires_at", "-since", "pk")[:room])


def _answered_this_week(access: Access) -> int:
    week_ago = timezone.now() - timedelta(days=7)
    confirmed = visible_facts(access).filter(author=access.author, confidence=CERTAIN, stated_at__gt=week_ago)
    ended = Change.objects.filter(owner=access.owner, actor=access.author, at__gt=week_ago, undone_by=None)
    return confirmed.count() + ended.filter(action="end_fact").count()
