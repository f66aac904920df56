"""Finds the person whom a heading or a parent item names, so that the items under it are not taken for the owner's."""

import re
from dataclasses import dataclass

from contexts.features.imports.outlines.labels import CHINESE, is_category, is_past
from contexts.search.relations import RELATION_WORDS

_WORDS = [*RELATION_WORDS, "friend", "colleague", "co-?worker", "client", "teacher", "coach", "therapist", "mate"]
_WORDS += ["accountant", "dentist", "lawyer", "vet", "assistant", "tutor", "trainer", "team lead", "intern"]
_WORDS += ["朋友", "好友", "同事", "同学", "经理", "老师", "客户"]
_RELATION = (
    r"(?i:(?:(?:older|younger|elder|eldest|youngest|oldest|little|big|twin|close|old|line|former|step|god)[ -]?){0,2}"
    rf"(?:{'|'.join(word for word in _WORDS if word[0].isascii())}))"
)
_CHINESE_RELATION = rf"[大小二]?(?>{'|'.join(word for word in _WORDS if not word[0].isascii())})"
_NAME = r"(?:(?:Dr|Mrs?|Ms|Prof)\.? )?[A-ZÀ-Þ][\w'’-]*+(?: (?:van |de |von |al-)?[A-ZÀ-Þ][\w'’-]*+){0,2}"
_CHINESE_NAME = rf"(?:(?:(?![的了是在有不没对很住会想喜讨])[{CHINESE}]){{1,4}}|{_NAME})"
_OWNERS = r"(?i:(?:about )?(?:(?:i have|has) an? |my |your |his |her |their |(?:the )?user['’]s )?)"
_CHINESE_OWNERS = r"(?:关于)?(?:[我你]的?|用户的|有一?个)?"
_ASIDE = r"(?:\s*+[,，(（].*)?"
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"{_OWNERS}(?P<relation>{_RELATION})(?:[,:]? |\s?[(–—-]\s?)"
        rf"(?:is |named |called )*(?P<name>{_NAME})\)?{_ASIDE}",
        rf"(?P<name>{_NAME})(?:[,:] | ?[(–—-] ?| is ){_OWNERS}(?P<relation>{_RELATION})\)?{_ASIDE}",
        rf"{_OWNERS}(?P<relation>{_RELATION})(?: \(.*\))?",
        rf"{_CHINESE_OWNERS}(?P<relation>{_CHINESE_RELATION})(?:[(（]\d.*)?",
        rf"{_CHINESE_OWNERS}(?P<relation>{_CHINESE_RELATION})[，,:：（( 叫]*+(?P<name>{_CHINESE_NAME})[)）]?{_ASIDE}",
        rf"(?P<name>{_CHINESE_NAME})\s?[，,:：（(是]{_CHINESE_OWNERS}(?P<relation>{_CHINESE_RELATION})[)）]?{_ASIDE}",
    )
]
_BARE_NAME = re.compile(rf"(?P<name>{_NAME}|{_CHINESE_NAME})(?P<aside>{_ASIDE})")
_PEOPLE = re.compile(
    r"\b(?:people|family|friends|colleagues|co-?workers|contacts|relationships|relatives|children|kids|siblings|parents"
    r"|pets)\b|家里?人|家庭|亲[人戚友]|朋友|同事|人物|人际|联系人|孩子|宠物",
    re.IGNORECASE,
)
# Words that look like a name under a heading such as “Family”, and are not.
_NOT_A_NAME = re.compile(
    r"(?:likes|dislikes|loves|hates|never|always|avoid|allergies|birthdays?|anniversary|traditions?|plans|goals|status"
    r"|married|name|age|holidays?|weekends?|history|rules|size|notes?)\b"
    r"|.*(?:喜欢|讨厌|过敏|生日|计划|目标|传统|状况|情况|关系|聚会|成员|名字|姓名|年龄|圈|们)",
    re.IGNORECASE,
)
# Words of headings such as “Quick Facts”, “Right Now” and “个人档案”, whose items are the owner's.
_HEADING_WORD = re.compile(
    r"\b(?:current(?:ly)?|now|today|present|past|previous(?:ly)?|former(?:ly)?|before|earlier|recent(?:ly)?|latest"
    r"|future|updates?|new|confirmed|uncertain|important|core|quick|essentials|highlights|snapshot|intro|bio\w{4,}"
    r"|demographics?|personal|professional|living|residence|address|facts?|details|info|profile|background|context"
    r"|life|what|where|who|i|me|myself|your|user|\w{3,}tions?)\b"
    r"|[目当以之]前|现[在状居]|如今|最[近新]|[近概]况|过去|曾经|个人|基[本础]|档案|画像|概[览述要]|介绍|居住|住址|地[址点]|经历",
    re.IGNORECASE,
)
_SAID_OF_A_PERSON = re.compile(
    r"(?i:lives in|works (?:at|as|for)|is (?:allergic|married|\d+|my)\b|(?:was )?born|birthday|age\b|s?he\b)"
    r"|住在|今年.{1,4}岁|.{1,3}岁|对.+过敏|生日|[他她]"
)


@dataclass(frozen=True)
class Person:
    name: str = ""
    relation: str = ""
    # Whether the label is more than a name or a relation alone, and so is a fact itself.
    is_described: bool = False

    @property
    def entity(self) -> str:
        return self.name or self.relation


def is_about_people(label: str) -> bool:
    return bool(_PEOPLE.search(label))


def related_person(label: str) -> Person | None:
    """The person in “Sister, Noor”, “Noor (my sister)”, “女儿小禾” or “Father”."""
    if len(label) > 200 or is_category(label):
        return None
    for pattern in _PATTERNS:
        if found := pattern.fullmatch(label):
            name = found.groupdict().get("name", "")
            if not (name and _is_common_word(name)):
                return Person(name, found["relation"], is_described=bool(name) or label.endswith((")", "）")))
    return None


def named_person(label: str) -> Person | None:
    """The person in a label that is only a name. Use it where a person is expected: most capitalised words pass."""
    found = _BARE_NAME.fullmatch(label) if len(label) <= 200 else None
    if not found or _is_common_word(found["name"]) or _HEADING_WORD.search(found["name"]) or is_past(label):
        return None
    return Person(found["name"], is_described=bool(found["aside"]))


def is_said_of_a_person(text: str) -> bool:
    return bool(_SAID_OF_A_PERSON.match(text))


def _is_common_word(name: str) -> bool:
    return bool(_NOT_A_NAME.match(name)) or is_category(name) or is_about_people(name)
