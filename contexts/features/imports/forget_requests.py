"""Requests to forget, which assistants save among their memories. They are never facts, and they withdraw others."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from contexts.features.imports.outlines.labels import CHINESE
from contexts.features.imports.plan import PlanItem, PlannedFact, Skipped
from contexts.search.analysis import topic_terms
from contexts.search.relations import opens_with_relative, relations_meant

_FORGET = (
    r"(?:forget|stop remembering|(?:do not|don['’]t|not|no longer) (?:to )?remember"
    r"|(?:delete|remove|erase|clear|disregard)"
    r"(?= (?:\w+ ){0,2}(?:memory|memories|fact|information|(?<=the )note(?= about| that))\b"
    r"| that (?:the )?(?:user|i|my|they|s?he)\b|.* from memory))"
)
_CHINESE_FORGET = r"(?:忘记|忘掉|忘了|不要再?记[住得]|别再?记[住得]|(?:删除|删掉|清除|移除)(?=.*(?:记忆|信息|记录)))"
_REQUEST = re.compile(
    rf"^(?:(?:please|also|so|correction|update)[,:]? )*{_FORGET}\b(?!-)"
    r"|\b(?:ask(?:s|ed)|request(?:s|ed)|wants?|wanted|told|instructed|would like)"
    rf" (?:that )?(?:(?:me|you|i|us|chatgpt|the assistant) )?(?:to )?{_FORGET}\b"
    r"|\b(?:should be|must be|to be) (?:forgotten|(?:deleted|removed) from memory)\b"
    r"|(?:\bno longer|\bnot|n['’]t) wants? (?:(?:me|you|chatgpt) to remember\b|(?=.{1,100} remembered\W*$))"
    r"|\b(?:asked|requested) that (?:\w+ )?(?:information|memories) (?=.{1,100} be (?:deleted|removed|erased)\b)"
    r"|\b(?:wants?|would like) (?=.{1,100} (?:forgotten|(?:deleted|removed|erased) from (?:\w+ )?memory)\W*$)"
    rf"|^请?你?{_CHINESE_FORGET}|(?:要求|希望|让|请|叫)(?:我|你|助手)?{_CHINESE_FORGET}"
    r"|不(?:希望|想让|要)(?:我|你|助手)再?记[住得]|^请?把(?=.{1,100}忘[掉记了]\W*$)",
    re.IGNORECASE,
)
# The end of a sentence, though not that of “Dr.”, or the start of a clause that says what holds instead.
_CLAUSE_BREAK = re.compile(
    r"(?<=[.!])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!Mrs\.) (?=[A-Z])|(?<=[。！])(?=\w)"
    r"|[,;] (?:(?:and|but|as) )?(?=(?:[\w'’]+ ){1,3}now\b)|,? (?:and|but) (?=remember that )"
    r"|[，；](?=.{0,2}(?:现在|目前))"
)
_EVERYTHING = re.compile(
    r"\W*(?:everything|all|所有|全部|一切)(?!.* (?:about|of) (?:it|that|this|him|her)\W*$)", re.IGNORECASE
)
_FILLER = frozenset(
    topic_terms("user everything note fact information memory know said remember previous saved stored")
    + topic_terms("forgotten deleted removed erased following anything related regarding mention detail")
)
_CHINESE_FILLER = re.compile("用户|关于|正在|这件事|的事|记忆|信息|记录|所有|全部|一切|忘[掉记了]")
_CHINESE = re.compile(f"[{CHINESE}]+")
_THAT = re.compile(r"\W*(?:(?:the fact )?that |about |关于)?", re.IGNORECASE)
_THE_OWNER = r"(?:i|(?:the )?user)\b(?!['’]s)|(?:我|用户)(?![的们家])"
_ABOUT_THE_OWNER = re.compile(_THE_OWNER, re.IGNORECASE)
# A statement that opens with its verb is the owner's. In “James lives”, the verb is the second word.
_OWNERS_STATEMENT = re.compile(rf"{_THE_OWNER}|[a-z]+s (?![a-z]+(?:s|ed)\b)|[住在是有不没对]|喜欢", re.IGNORECASE)

# Each person's name, and what they are to the owner.
_People = dict[str, set[str]]


@dataclass(frozen=True)
class _Request:
    at: float
    topic: frozenset[str]
    is_about_owner: bool = False
    # The people whom it is about, if it opens with one: their names and their relations to the owner.
    others: frozenset[str] = frozenset()
    # The names of those who are known to be someone else.
    spared: frozenset[str] = frozenset()


def apply_forget_requests(items: Sequence[PlanItem], *, times: Sequence[float]) -> Iterator[PlanItem]:
    """Skips each request, and unticks the memories that it names, unless they were saved again after it."""
    parts = [_split(item.title) if isinstance(item, PlannedFact) else ([], "") for item in items]
    people = _people_in(items) if any(requests for requests, _rest in parts) else {}
    asked = [
        request
        for at, (requests, rest) in zip(times, parts, strict=True)
        for found in requests
        if (request := _read(found, rest, at, people))
    ]
    for item, at, (requests, rest) in zip(items, times, parts, strict=True):
        if not isinstance(item, PlannedFact):
            yield item
        elif requests:
            reason = _("This is a request to forget something, not a memory: %(text)s")
            yield Skipped(item.origin, reason % {"text": " ".join(found.string for found in requests)[:300]})
            if rest:
                # It may say what holds now, or repeat what is to be forgotten.
                yield replace(item, title=rest, is_ticked=False, remark=_("It was saved with a request to forget."))
        elif _is_named(item, [one for one in asked if one.at >= at]):
            yield replace(item, is_ticked=False, remark=_("You later asked the assistant to forget it."))
        else:
            yield item


def _split(text: str) -> tuple[list[re.Match[str]], str]:
    """The clauses that ask to forget something, and the rest of the text."""
    requests, others = [], []
    for clause in _CLAUSE_BREAK.split(text):
        if not clause.endswith(("?", "？")) and (found := _REQUEST.search(clause[:500])):
            requests.append(found)
        else:
            others.append(clause)
    return requests, " ".join(others)


def _people_in(items: Sequence[PlanItem]) -> _People:
    people: _People = {}
    for item in items:
        if isinstance(item, PlannedFact) and (name := _other_person(item)):
            people.setdefault(name, set()).update(relations_meant(item.title if name in item.title else name))
    return people


def _read(found: re.Match[str], rest: str, at: float, people: _People) -> _Request | None:
    if (topic := _topic(found, rest)) is None:
        return None
    said = _THAT.sub("", found.string[found.end() :], count=1)
    names = {name for name in people if name in said}
    relations = relations_meant(said).union(*(people[name] for name in names))
    if not (opens_with_relative(said) or said.startswith(tuple(names))):
        return _Request(at, topic, is_about_owner=bool(_ABOUT_THE_OWNER.match(said)) and not (names or relations))
    # Someone whose relation the upload does not give may be the one meant.
    spared = {name for name, known in people.items() if known and known.isdisjoint(relations)} - names
    return _Request(at, topic, others=frozenset(names | relations), spared=frozenset(spared))


def _topic(request: re.Match[str], rest: str) -> frozenset[str] | None:
    """The words of what is to be forgotten. Empty for everything, and None if the request does not say."""
    before, after = request.string[: request.start()], request.string[request.end() :]
    words = _words(after)
    if not words and _EVERYTHING.match(after):
        return frozenset()
    return words or _words(before) or _words(rest[:500]) or None


def _is_named(fact: PlannedFact, requests: list[_Request]) -> bool:
    if not requests:
        return False
    words = _words(f"{fact.entity} {fact.title}")
    return any(_is_on_topic(words, request.topic) and not _is_about_another(fact, request) for request in requests)


def _is_on_topic(words: frozenset[str], topic: frozenset[str]) -> bool:
    if len(words & topic) >= min(0.6 * len(topic), 0.75 * len(words) or 1):
        return True
    # Chinese terms are pairs of characters, so 养猫 shares none with 养了一只橘猫.
    characters = "".join(topic)
    return bool(_CHINESE.fullmatch(characters)) and set(characters) <= set("".join(words))


def _is_about_another(fact: PlannedFact, request: _Request) -> bool:
    """Only if that is plain: to bring back what was forgotten is worse than to untick too much."""
    if name := _other_person(fact):
        return request.is_about_owner or name in request.spared
    is_relatives = opens_with_relative(fact.title)
    if request.others and not _mentions(fact.title, request.others):
        return is_relatives or bool(_OWNERS_STATEMENT.match(fact.title))
    return is_relatives and request.is_about_owner


def _mentions(text: str, people: frozenset[str]) -> bool:
    return not people.isdisjoint(relations_meant(text)) or any(person in text for person in people)


def _other_person(fact: PlannedFact) -> str:
    return "" if fact.user_id else fact.entity


def _words(text: str) -> frozenset[str]:
    return frozenset(topic_terms(_CHINESE_FILLER.sub(" ", text))) - _FILLER
