"""Finds statements that may not both be true, such as two homes. It only raises a question: it never ends a fact."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from contexts.kinds.pages.models import Fact
from contexts.search.analysis import query_terms

_LEAD_IN = re.compile(
    r"(?:(?:the )?user(?:['’]s)? |i |my |you(?:r)? |s?he |currently |now |用户的?|[我你他她]的?|现在|目前)*", re.I
)
# What a person usually has one of at a time. The names are the keys that facts about them usually have.
_ATTRIBUTES = {
    "home": r"(?:(?:lives?|(?:is |am )?(?:living|based)|resides?) in|(?:has )?(?:moved|relocated) to"
    r"|(?:home|location|city|residence|address)(?::| is)) "
    r"|住在|家在|定居在?|居住在|搬到|搬去|(?:住址|住处|居住地|所在地|城市)[:：是]",
    "employer": r"(?:(?:works?|(?:is |am )?(?:working|employed)) (?:as .+? )?(?:at|for|by)"
    r"|(?:employer|company)(?::| is)) |就职于|任职于|在(?=.+(?:工作|上班))|(?:公司|雇主|单位)[:：是]",
    "role": r"(?:works? as|(?:role|job|job title|occupation)(?::| is)) |(?:职业|职位)[:：是]",
    "name": r"(?:(?:is|am) (?:called|named)|name(?::| is)) |名叫|叫|(?:名字|姓名)[:：是叫]",
    "age": r"(?:is|am) (?=\d+(?: years old|\W*$))|age: |今年(?=.{1,4}岁)|年龄[:：]",
    "car": r"drives? |开(?=一辆)",
    "diet": r"(?:is|am) (?:an? )?(?=vegan|vegetarian|pescatarian)|diet: ",
    "marriage": r"(?:is|am) (?=married|single|divorced|engaged|widowed)|(?=已婚|未婚|单身|离婚)",
}
_ATTRIBUTE = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _ATTRIBUTES.items()), re.I)
_NAMED_ATTRIBUTE = re.compile(
    r"((?:favou?rite|main|primary|current|preferred) [\w ]{1,30}?|manager|boss|birthday|time ?zone"
    r"|phone(?: number)?|email|salary|pronouns)(?::| is| are) "
    r"|(最喜欢的.{1,6}?|经理|上司|生日|时区|电话|手机号|邮箱|月薪|年薪)[:：是]",
    re.I,
)
_NEGATION = re.compile(
    r"\b(?:no longer|not|never|no|stopped|quit|gave up)\b|(?:n['’]t)\b|\bdis(?=lik)|不再|不|没有?|戒了?", re.I
)
_EMPHASIS = re.compile(r"\b(?:any ?more|again|still|now)\b|[了又]", re.I)
_QUANTITY = re.compile(
    r"\b(?!(?:19|20)\d\d\b)\d[\d,.]*|\b(?:one|two|three|four|five|six|seven|eight|nine|ten)\b"
    r"|(?<=[^\x00-\x7f])\d{1,3}(?!\d)|[一两二三四五六七八九十]+(?=[只个点岁次杯])",
    re.I,
)


@dataclass(frozen=True)
class Claim:
    """One thing that a statement says. Two claims on the same `matter` may disagree in their `value`."""

    matter: tuple[str, ...]
    value: frozenset[str]

    def disagrees_with(self, other: "Claim") -> bool:
        # “Ghent” and “Ghent, Belgium” agree.
        return not (self.value <= other.value or other.value <= self.value)


class KnownClaims:
    """What an account's facts say, apart from those that hold only in a project."""

    def __init__(self, facts: QuerySet[Fact]) -> None:
        self._by_matter: dict[tuple[str, ...], list[tuple[Claim, Fact]]] = defaultdict(list)
        fields = ("public_id", "subject", "claim", "slot", "statement", "key", "since")
        for fact in facts.filter(project="").order_by("-since", "-pk").only(*fields):
            for claim in claims_in(fact.statement, key=fact.key):
                self._by_matter[fact.subject, *claim.matter].append((claim, fact))

    def against(self, subject: str, claim: Claim) -> Iterator[Fact]:
        """The facts about this subject that may disagree with the claim, the latest first."""
        known = self._by_matter.get((subject, *claim.matter), ())
        return (fact for other, fact in known if claim.disagrees_with(other))


def claims_in(statement: str, *, key: str = "") -> Iterator[Claim]:
    text = _LEAD_IN.sub("", statement[:300], count=1)
    name, rest = _attribute(text)
    for matter in dict.fromkeys(filter(None, (key.casefold(), name))):
        yield Claim((matter,), frozenset(query_terms(rest)))
    # The same words, but for a negation or a quantity.
    words = query_terms(_QUANTITY.sub(" ", _EMPHASIS.sub("", _NEGATION.sub("", text))))
    quantities = _QUANTITY.findall(text.lower()) if len(words) > 1 else ()
    yield Claim(("", *words), frozenset(["no" if _NEGATION.search(text) else "yes", *quantities]))


def _attribute(text: str) -> tuple[str, str]:
    """The attribute's name, and the words that give its value."""
    if found := _ATTRIBUTE.match(text):
        return found.lastgroup or "", text[found.end() :]
    if found := _NAMED_ATTRIBUTE.match(text):
        return (found[1] or found[2]).lower().replace("favourite", "favorite"), text[found.end() :]
    return "", text
