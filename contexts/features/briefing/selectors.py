"""The briefing: who it is, what each kind of item adds, and where the caller may write."""

from collections import Counter
from datetime import datetime

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Invalid
from contexts.changes.models import Change, Suggestion
from contexts.core.access import SENSITIVE_SOURCES, Access, Level
from contexts.core.arguments import require_text
from contexts.core.briefing import Request
from contexts.core.kind import kinds, search_kinds
from contexts.core.models import Source
from contexts.core.results import Internal, Result, Seen
from contexts.core.sql_cache import compiled
from contexts.core.tokens import count_tokens, cut_to
from contexts.core.vector import Vector
from contexts.features.briefing.budget import pack, totals_by_subject
from contexts.search.models import FACT
from contexts.search.ranking import rank

DEFAULT_BUDGET = 2500
SMALLEST_BUDGET = 100
LARGEST_BUDGET = 100_000
MOST_RELEVANT = 40
MOST_SUGGESTIONS = 5
# The sources' purposes are given only if the closing then takes no more of the budget than this.
PURPOSES_SHARE = 0.1

_WRITABLE = "\n## Where you may write"
_NOTHING_YET = "\nNothing is stored here yet."
_LEFT_OUT = "\n{count} more items were left out or shortened{subjects}. search finds them, and gives ids."


class Briefing(Result):
    markdown: str
    omitted: int
    seen: Internal[list[Seen]]


def make_briefing(
    access: Access,
    *,
    topic: str = "",
    vector: Vector | None = None,
    budget_tokens: int = DEFAULT_BUDGET,
    new_since: datetime | None = None,
) -> Briefing:
    if budget_tokens < SMALLEST_BUDGET:
        raise Invalid(_("“budget_tokens” must be at least %(least)s.") % {"least": SMALLEST_BUDGET})
    require_text(topic, name="topic", may_be_blank=True)
    budget, topic = min(budget_tokens, LARGEST_BUDGET), topic.strip()
    request = Request(budget, _relevant(access, topic, vector), topic, vector, new_since)
    sections = [section for kind in kinds() for section in kind.briefing(access, request)]
    today = timezone.localdate(timezone=access.owner.zone)
    opening = f"# {access.owner.handle}\nToday is {today} ({access.owner.time_zone})."
    closing = _closing(access, budget=budget)
    # Room is kept for the longest remark that there could be, which is the one if nothing fitted.
    remark_room = count_tokens(_left_out(totals_by_subject(sections), room=budget // 8) + "\n")
    frame = count_tokens(f"{opening}\n{closing}\n\n") + remark_room
    body = pack(sections, budget=budget - frame, relevant=request.relevant)
    remark = _left_out(body.omitted, room=remark_room) if body.omitted else "" if body.seen else _NOTHING_YET
    markdown = "\n".join(filter(None, (opening, body.markdown, remark, closing)))
    return Briefing(markdown=markdown, omitted=body.omitted.total(), seen=body.seen)


def _relevant(access: Access, topic: str, vector: Vector | None) -> dict[str, int]:
    """Facts are left out, because their sections rank them by need."""
    if not topic:
        return {}
    other_kinds = [kind for kind in search_kinds() if kind != FACT]
    hits = rank(access, query=topic, vector=vector, kinds=other_kinds, limit=MOST_RELEVANT)
    return {hit.id: position for position, hit in enumerate(hits)}


def _left_out(counts: Counter[str], *, room: int) -> str:
    """Names as many subjects as there is room for, the largest first."""
    named = [f"{subject} {count}" for subject, count in counts.most_common()]
    while True:
        remark = _LEFT_OUT.format(count=counts.total(), subjects=f" ({', '.join(named)})" if named else "")
        if not named or count_tokens(remark) <= room:
            return remark
        named.pop()


def _closing(access: Access, *, budget: int) -> str:
    sources = _writable(access)
    if not sources:
        return "\nYou can read this context, but not change it."
    waiting = _waiting(access)
    with_purposes = [f"{label}: {purpose}" if purpose else label for label, purpose in sources]
    closing = "\n".join([_WRITABLE, *with_purposes, *waiting])
    if count_tokens(closing) > budget * PURPOSES_SHARE:
        closing = "\n".join([_WRITABLE, *(label for label, _purpose in sources), *waiting])
    room = budget // 3
    return closing if count_tokens(closing) <= room else cut_to(closing, room).rpartition("\n")[0]


def _writable(access: Access) -> list[tuple[str, str]]:
    """A bullet for each place where the caller may write, with its purpose."""
    places = []
    if access.highest_level >= Level.SUGGEST:
        places = [
            (f"- {name}" + (" (on approval)" if level == Level.SUGGEST else ""), purpose)
            for name, purpose in _purposes(access)
            if (level := access.rule(name).level) >= Level.SUGGEST
        ]
    unread = [name for name in SENSITIVE_SOURCES if access.rule(name).level < Level.SUGGEST]
    if access.may_file and unread:
        places.append((f"- {', '.join(unread)} (only by remember)", "such facts are filed there for you."))
    if access.for_project_facts() is not access:
        places.append(("- a project's facts (remember with project)", ""))
    return places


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
        *(f"- {action}: {_as_known(access, item)}" for action, item in _pending(access, limit=MOST_SUGGESTIONS)),
    ]


def _as_known(access: Access, item: str) -> str:
    """A fact that is filed blind may go to a page whose name the caller must not learn."""
    source = item.partition("/")[0]
    return source if source in SENSITIVE_SOURCES and not access.sees_private(source) else item
