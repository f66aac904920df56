"""The frame of the picture: who it is, what each kind contributes, and what the caller may write back."""

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Invalid
from contexts.changes.models import Change, Suggestion
from contexts.core.access import Access, Level
from contexts.core.arguments import require_text
from contexts.core.briefing import Request
from contexts.core.kind import kinds
from contexts.core.models import Source
from contexts.core.results import Internal, Result, Seen
from contexts.core.sql_cache import compiled
from contexts.core.tokens import count_tokens, cut_to
from contexts.core.vector import Vector
from contexts.features.briefing.budget import pack
from contexts.search.ranking import rank

SMALLEST_BUDGET = 100
LARGEST_BUDGET = 100_000
MOST_RELEVANT = 40
MOST_SUGGESTIONS = 5

_NOTHING_YET = "\nNothing is stored here yet."
_LEFT_OUT = "\n{count} more items were left out or shortened. search and fetch reach them."


class Briefing(Result):
    markdown: str
    omitted: int
    seen: Internal[list[Seen]]


def who_am_i(
    access: Access,
    *,
    viewer_tier: str | None = None,
    topic: str | None = None,
    budget_tokens: int = 2500,
    vector: Vector | None = None,
) -> Briefing:
    if budget_tokens < SMALLEST_BUDGET:
        raise Invalid(_("“budget_tokens” must be at least %(least)s.") % {"least": SMALLEST_BUDGET})
    budget = min(budget_tokens, LARGEST_BUDGET)
    viewer = access.as_seen_by(viewer_tier)
    request = Request(budget, _relevant(viewer, topic, vector))
    today = timezone.localdate(timezone=access.owner.zone)
    opening = f"# {access.owner.handle}\nToday is {today} ({access.owner.time_zone})."
    closing = _closing(viewer, room=budget // 3)
    frame = count_tokens(f"{opening}\n{_LEFT_OUT.format(count=999_999)}\n{closing}\n")
    sections = [section for kind in kinds() for section in kind.briefing(viewer, request)]
    body = pack(sections, budget=budget - frame, relevant=request.relevant)
    remark = _LEFT_OUT.format(count=body.omitted) if body.omitted else "" if body.seen else _NOTHING_YET
    markdown = "\n".join(filter(None, (opening, body.markdown, remark, closing)))
    return Briefing(markdown=markdown, omitted=body.omitted, seen=body.seen)


def _relevant(access: Access, topic: str | None, vector: Vector | None) -> dict[str, int]:
    if not topic or not topic.strip():
        return {}
    require_text(topic, name="topic")
    hits = rank(access, query=topic, vector=vector, limit=MOST_RELEVANT)
    return {hit.id: position for position, hit in enumerate(hits)}


def _closing(access: Access, *, room: int) -> str:
    if access.highest_level < Level.SUGGEST:
        return "\nYou can read this context, but not change it."
    sources = [
        (f"- {name}" + (" (on approval)" if level == Level.SUGGEST else ""), purpose)
        for name, purpose in _purposes(access)
        if (level := access.rule(name).level) >= Level.SUGGEST
    ]
    waiting = _waiting(access)
    for lines in (
        [f"{label}: {purpose}" if purpose else label for label, purpose in sources],
        [label for label, _purpose in sources],
    ):
        closing = "\n".join(["\n## Where you may write", *lines, *waiting])
        if count_tokens(closing) <= room:
            return closing
    return cut_to(closing, room).rpartition("\n")[0]


@compiled
def _purposes(access: Access) -> QuerySet[Source, tuple[str, str]]:
    return access.sources().values_list("name", "purpose")


@compiled
def _pending(access: Access) -> QuerySet[Suggestion, tuple[str, str]]:
    pending = Suggestion.objects.filter(owner=access.owner, actor=access.actor, status=Suggestion.Status.PENDING)
    first_item = Change.objects.filter(suggestion=OuterRef("pk")).order_by("item").values("item")[:1]
    return pending.order_by("-pk").values_list("action", Subquery(first_item))


def _waiting(access: Access) -> list[str]:
    if access.actor is None:
        return []
    count = _pending.count(access)
    if not count:
        return []
    return [
        f"\n## Your suggestions that await approval ({count})",
        *(f"- {action}: {item}" for action, item in _pending(access, limit=MOST_SUGGESTIONS)),
    ]
