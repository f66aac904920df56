"""Requests to forget, which assistants save among their memories. They are never facts, and they withdraw others."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from contexts.features.imports.plan import PlanItem, PlannedFact, Skipped
from contexts.search.analysis import topic_terms

_FORGET = (
    r"(?:forget|stop remembering|(?:do not|don['’]t|not|no longer) (?:to )?remember"
    r"|(?:delete|remove|erase|clear|disregard)"
    r"(?= (?:\w+ ){0,2}(?:memory|memories|fact|information|that)\b|.* from memory))"
)
_CHINESE_FORGET = r"(?:忘记|忘掉|忘了|不要再?记[住得]|别再?记[住得]|(?:删除|删掉|清除|移除)(?=.*(?:记忆|信息|记录)))"
_REQUEST = re.compile(
    rf"^(?:please,? )?{_FORGET}\b(?!-)"
    r"|\b(?:ask(?:s|ed)|request(?:s|ed)|wants?|wanted|told|instructed|would like)"
    rf" (?:that )?(?:(?:me|you|i|us|chatgpt|the assistant) )?(?:to )?{_FORGET}\b"
    r"|\b(?:should be|must be|to be) (?:forgotten|(?:deleted|removed) from memory)\b"
    rf"|^请?你?{_CHINESE_FORGET}|(?:要求|希望|让|请|叫)(?:我|你|助手)?{_CHINESE_FORGET}",
    re.IGNORECASE,
)
_EVERYTHING = re.compile(r"\W*(?:everything|all|所有|全部|一切)", re.IGNORECASE)
_FILLER = frozenset(topic_terms("user everything fact information memory know said remember previous saved stored"))
_CHINESE_FILLER = re.compile("用户|关于|正在|这件事|的事|记忆|信息|记录|所有|全部|一切")


def apply_forget_requests(items: Sequence[PlanItem], *, times: Sequence[float]) -> Iterator[PlanItem]:
    """Skips each request, and unticks the memories that it names, unless they were saved again after it."""
    requests = {
        index: found
        for index, item in enumerate(items)
        if isinstance(item, PlannedFact)
        and (found := _REQUEST.search(item.title[:500]))
        and item.title[-1] not in "?？"
    }
    topics = [(times[index], topic) for index, found in requests.items() if (topic := _topic(found)) is not None]
    for index, item in enumerate(items):
        if index in requests:
            reason = _("This is a request to forget something, not a memory: %(text)s")
            yield Skipped(item.origin, reason % {"text": requests[index].string[:300]})
        elif isinstance(item, PlannedFact) and _is_named(item, [topic for at, topic in topics if at >= times[index]]):
            yield replace(item, is_ticked=False, remark=_("You later asked the assistant to forget it."))
        else:
            yield item


def _topic(request: re.Match[str]) -> frozenset[str] | None:
    """The words of what is to be forgotten. Empty for everything, and None if the request does not say."""
    before, after = request.string[: request.start()], request.string[request.end() :]
    words = _words(after)
    if not words and _EVERYTHING.match(after):
        return frozenset()
    return words or _words(before) or None


def _is_named(fact: PlannedFact, topics: list[frozenset[str]]) -> bool:
    if not topics:
        return False
    words = _words(f"{fact.entity} {fact.title}")
    return any(len(words & topic) >= min(0.6 * len(topic), 0.75 * len(words) or 1) for topic in topics)


def _words(text: str) -> frozenset[str]:
    return frozenset(topic_terms(_CHINESE_FILLER.sub(" ", text))) - _FILLER
