"""What pages, their facts and the timeline add to `who_am_i`."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Left

from contexts.core.access import Access
from contexts.core.briefing import Line, Request, Section, SectionOrder, off_topic
from contexts.core.results import Seen
from contexts.core.sql_cache import compiled
from contexts.core.tokens import cut_to
from contexts.kinds.pages.fact_briefing import fact_sections
from contexts.kinds.pages.models import Page, TimelineEntry
from contexts.kinds.pages.visibility import visible_pages

PINNED_SHARE = 0.35
TOPIC_SHARE = 0.2
MOST_TOPIC_PAGES = 3
# No line with an id is shorter, which bounds how many rows are worth reading.
SHORTEST_RECORD = 16
SHORTEST_EXCERPT = 30


class _Card(NamedTuple):
    public_id: str
    title: str
    hash: str
    pinned: bool
    prose_tokens: int


def page_sections(access: Access, request: Request) -> list[Section]:
    return [*fact_sections(access, request), _timeline_section(access, request), *_prose_sections(access, request)]


def _timeline_section(access: Access, request: Request) -> Section:
    rows, total = request.read(_entries, access, most=_most(request))
    lines = [Line(Seen(id), f"- {' | '.join(filter(None, cells))} ({Seen(id).item})") for id, *cells in rows]
    return Section(SectionOrder.TIMELINE, "Timeline", lines, total, share=0.06)


def _prose_sections(access: Access, request: Request) -> list[Section]:
    rows, total = request.read(_cards, access, most=_most(request))
    cards = [_Card(*row) for row in rows]
    pinned = sorted(
        (card for card in cards if card.pinned),
        key=lambda card: (card.public_id not in request.relevant, card.public_id),
    )
    found = [card for card in cards if not card.pinned and card.prose_tokens and card.public_id in request.relevant]
    on_topic = sorted(found, key=lambda card: request.relevant[card.public_id])[:MOST_TOPIC_PAGES]
    others = [card for card in cards if not card.pinned and card not in on_topic]
    all_could_fit = total == len(cards) and sum(card.prose_tokens for card in cards) <= request.budget
    prose = _prose_of(access, cards if all_could_fit else pinned + on_topic, request)
    index = (
        Line(
            Seen(card.public_id, card.hash),
            text=_in_full(card, prose) if card.public_id in prose else None,
            brief=f"- {card.title[:120]} ({card.public_id})",
        )
        if card.prose_tokens
        else Line(Seen(card.public_id, card.hash), f"- {card.title[:120]} ({card.public_id})")
        for card in others
    )
    return [
        _excerpts(SectionOrder.PINNED, "Pinned", pinned, prose, request, PINNED_SHARE),
        _excerpts(SectionOrder.TOPIC, "On this topic", on_topic, prose, request, TOPIC_SHARE),
        Section(SectionOrder.PAGES, "Pages", index, total - len(pinned) - len(on_topic), share=0.1),
    ]


def _prose_of(access: Access, cards: Iterable[_Card], request: Request) -> dict[str, str]:
    if not (ids := [card.public_id for card in cards if card.prose_tokens]):
        return {}
    return dict(_prose(access, ids, length=request.most_characters))


def _excerpts(
    place: SectionOrder, heading: str, cards: list[_Card], prose: dict[str, str], request: Request, share: float
) -> Section:
    """Short pages are given whole, and the long ones divide what is left of the share."""
    room = int(request.budget * share)
    lines: dict[_Card, Line] = {}
    for number, card in enumerate(sorted(cards, key=lambda card: card.prose_tokens)):
        allowance = max(room // (len(cards) - number) - SHORTEST_EXCERPT, SHORTEST_EXCERPT)
        room -= min(card.prose_tokens, allowance) + SHORTEST_EXCERPT
        brief = None
        if card.prose_tokens > allowance:
            start = cut_to(prose.get(card.public_id, ""), allowance)
            brief = _in_full(card, {card.public_id: f"{start}… (fetch it for the rest)"})
        whole = _in_full(card, prose) if card.prose_tokens <= request.budget else None
        lines[card] = Line(Seen(card.public_id, card.hash), whole, brief)
    return Section(place, heading, [lines[card] for card in cards], len(cards), share=share)


def _in_full(card: _Card, prose: dict[str, str]) -> str:
    return f"### {card.title[:120]} ({card.public_id})\n{prose.get(card.public_id, '')}".rstrip()


def _most(request: Request) -> int:
    """As many rows as could fit."""
    return request.budget // SHORTEST_RECORD + 1


@compiled
def _entries(access: Access, relevant: list[str]) -> QuerySet[TimelineEntry, Any]:
    entries = access.visible(TimelineEntry.objects.order_by(off_topic(relevant), "-date", "pk"))
    return entries.values_list("public_id", "date", "title", "detail")


@compiled
def _cards(access: Access, relevant: list[str]) -> QuerySet[Page, Any]:
    pages = visible_pages(access).order_by("-pinned", off_topic(relevant), "-updated_at", "pk")
    return pages.values_list(*_Card._fields)


@compiled
def _prose(access: Access, ids: list[str], *, length: int) -> QuerySet[Page, Any]:
    return visible_pages(access).filter(public_id__any=ids).values_list("public_id", Left("prose", length))
