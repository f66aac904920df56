"""Tells headings, labels and an assistant's own remarks from statements, in English and Chinese."""

import re

from contexts.features.imports.outlines.verbs import PAST_TENSE

CHINESE = "\u3400-\u9fff"
# Longer text is taken as it is, which bounds the time that the patterns take.
LONGEST_ITEM = 4000

_CODE_OR_EMPHASIS = re.compile(
    r"(`[^`]++`)|\*\*(?=\S)(.{1,300}?)\*\*|(?<![\w*])\*(?=\S)([^*]{1,500}+)(?<=\S)\*(?![\w*])"
    r"|^_([^_]++)_$|\b__([^_]++)(?<=[:：])__|^__([^_]++)__(?=[:：])"
)
_BOLD_LINE = re.compile(r"\*\*[^*]++\*\*|__[^_]++__|【[^】\d]{1,20}】")
_BARE_HEADING = re.compile(rf"[A-Z][^\s.!?,]*+(?:,? [^\s.!?,]++){{0,5}}|[{CHINESE}][^。！？，]{{0,11}}")
_FIELD = re.compile(
    rf"(?P<label>[A-Z][^\s:：.!?]*+(?: [^\s:：.!?]++){{0,5}}|[{CHINESE}][^:：。！？]{{0,14}}+)"
    r"(?::\s++|：\s*+|(?<=[^\x00-\x7f]):)(?P<value>\S.*)"
)
_QUESTION = re.compile(r"(?:q|question|问题?) ?\d{0,3}[:：]", re.IGNORECASE)
_ANSWER = re.compile(r"(?:a|answer|回?答|答案) ?\d{0,3}[:：]", re.IGNORECASE)
_DECORATION = re.compile(r"^(?:[^\w\[(（【“\"'.#@$€£¥~`]++|\d{1,2}[.)、]\s*+|[一二三四五六七八九十]、)++")

_REMARK = re.compile(
    r"(?:sure|certainly|of course|okay|ok|absolutely|got it)\s?[!,.:—]|here(?: is| are|['’]s| you go| they are)\b"
    r"|below (?:is|are)\b|th(?:at|is|ese|ose)(?: is| are|['’]s) "
    r"(?:the (?:complete|full|whole|entire)|all|everything)\b"
    r"|(?:i )?hope (?:this|that)|(?:please )?let me know|feel free|i (?:currently )?(?:remember|recall)\W*$"
    r"|based on (?:our|my|what)|note: (?:i|this|these|some)\b"
    r"|i (?:do not|don['’]t) have (?:any|access|anything)|end of (?:the )?list|imported from:"
    r"|(?:好的|当然|没问题)(?:可以)?[，！。,!]|以[下上](?:就?是|为)|这就?是(?:我|全部|所有)|希望(?:这|对你)|我(?:目前)?记得"
    r"|温馨提示|根据(?:我们|[之以]前|你的记忆)",
    re.IGNORECASE,
)
_OFFER = re.compile(
    r"(?:would|do) you (?:like|want)|(?:shall|should|can) i\b|want me to|if you(?:['’]d| would)? (?:like|want|wish)"
    r"|i (?:can|could) (?:also|help|update|delete)|i can\W*$|you can (?:also )?(?:ask|tell) me|(?:just )?let me know"
    r"|(?:i(?:['’]d be| would be|['’]m| am) )?(?:happy|glad) to help(?: you)?(?: with)?\W*$"
    r"|is there anything|anything else|next steps? i\b"
    r"|[你您]?(?:是否)?(?:需要|想要|想让|希望|要不要)我|如果?[你您]?(?:有)?(?:需要|愿意|想)"
    r"|我[还也]?可以(?:帮|为|[:：])|请告诉我|[你您][还也]?可以(?:随时)?(?:让|叫|告诉)我",
    re.IGNORECASE,
)
_OWN_INTRODUCTION = re.compile(
    r"(?:what|everything|things) i (?:know|remember)|i (?:found|have(?: saved| stored)?) .{0,20}memories", re.IGNORECASE
)
_ABOUT_MEMORY = re.compile(
    r"remember|recall|memor(?:y|ies)|\bknow\b|stored|saved|here (?:you go|it is|they are)|everything"
    r"|(?:what|all) i(?: have|['’]ve| can see| found)|\b(?:list|summary|export|profile|information)\b"
    r"|记得|记忆|记住|了解|保存|信息",
    re.IGNORECASE,
)
_SUBJECT_OF_INTRODUCTION = re.compile(
    r"\b(?:about|of) (?!you\b|course)(?:your )?(.+)|关于[你您]的?(.+?)的|[你您]的(.+?)的", re.IGNORECASE
)
_NEGATION = re.compile(
    r"\b(?:no|not|never|stop|stopped|avoids?|dislikes?|hates?|former|past|used to|quit)\b|n['’]t\b|不|没|别|讨厌|忌|曾",
    re.IGNORECASE,
)
_POINTS_AHEAD = re.compile(r"\b(?:these|following|below)\b|这些|如下|以下|下面", re.IGNORECASE)
_WITHDRAWN = re.compile(
    r"(?:forgotten|deleted|removed|outdated|incorrect|no longer (?:true|valid|accurate))(?: (?:memories|facts|items))?$"
    r"|.*\b(?:asked me to forget|to forget|i (?:have )?(?:forgot|forgotten|deleted))\b"
    r"|已(?:删除|忘记|过时)|.*(?:让|要求)我忘",
    re.IGNORECASE,
)
_NOTHING_KNOWN = re.compile(
    r"(?:.{1,40}[:：] ?)?(?:unknown|not known|(?:not|none|nothing|no(?: \w+){1,3}) "
    r"(?:specified|provided|mentioned|recorded|saved|stored)|未知|不详|未(?:提及|提供|记录|说明))(?: yet)?\W*$"
    r"|(?:i (?:do not|don['’]t) have|i have no|no) (?:\w+ ){0,2}(?:information|memories|details) (?:about|on) you"
    r"|(?:what|things) i (?:do not|don['’]t) know(?: about you)?(?: yet)?$"
    r"|我?(?:暂无|暂?时?没有)(?:关于.{1,20}|相关)?(?:信息|记录|记忆)\W*$",
    re.IGNORECASE,
)
_EVIDENCE = re.compile(r"(?:evidence|证据|依据)[:：]", re.IGNORECASE)
_DATE_LABEL = re.compile(r"(?:date|日期)[:：]", re.IGNORECASE)
_PAST = re.compile(
    r"(?:my |your )?(?:(?:former|previous|past|ex)(?:ly)?\b(?! (?:conversations?|chats?|week|month|year)\b)"
    r"|(?:old|prior) (?:job|role|employer|home|address))|.{0,40}\b(?:i|you|we) used to\b"
    r"|我?(?:[以之从]前|过去|曾[经住任在用])(?!的?(?:对话|聊天))|旧[居址]|前(?:公司|雇主|东家)",
    re.IGNORECASE,
)
# How an assistant words a memory: about “the user”, or with no subject.
_MEMORY = re.compile(
    r"(?:(?:The u|U)ser(?:['’]s)?|Is|Has|[A-Z][a-z]+[^\Waisu]s) (?!(?:are|were|is|was|have|and|or|of)\b)[^?]{1,500}+$"
    r"|用户[^？]{3,200}+$"
)

# Headings that add nothing to any item.
_EMPTY = re.compile(
    r"(?:(?:(?:summary|list) of|all|my|your|user|saved|stored|personal|basic|general|other|key|additional"
    r"|chatgpt|claude) )*"
    r"(?:about(?: (?:me|you|the user))?|identity|profile|memor(?:y|ies)|facts?|details?|info|information|context|basics"
    r"|notes?|general|others?|misc|miscellaneous|summary|overview|background|personal|me|you|user|bio)"
    r"|关于[我你您]|(?:我的|你的|个人|基本|用户)*(?:信息|资料|情况|记忆|背景|简介)|身份|其他|其它|备注|我|本人|用户",
    re.IGNORECASE,
)
# Headings that only sort the items. A whole sentence under one needs no help, but a bare “Dutch” does.
_TOPIC = re.compile(
    r"(?:(?:my|your|personal|daily|communication|response) )*"
    r"(?:preferences?|instructions?|style|work|career|job|education|projects?|health|medical|money|finances?|home|life"
    r"|lifestyle|routines?|habits?|hobbies|interests|skills|languages|food|diet|travel|tools|technology|location"
    r"|family(?: members)?|(?:important |key )?people(?: (?:you|i)(?:['’]ve| have)? mentioned| in (?:my|your) life)?"
    r"|friends|relationships|colleagues|pets)"
    r"|(?:我的|个人)?(?:偏好|喜好|指令|工作|职业|教育|项目|健康|财务|生活|习惯|爱好|兴趣|技能|语言|饮食|旅行|工具"
    r"|家里?人|家庭(?:成员)?|朋友|同事|人物|宠物)(?:情况|状况|信息|习惯|爱好|偏好)?",
    re.IGNORECASE,
)
_AND = re.compile(r"\s*+(?:[,&/、与和及]|\band\b)\s*+")
_SENTENCE = re.compile(
    r"(?:i|my|you|your|he|she|they|his|her|their|(?:the )?user|is|was|has|had|can|do|don['’]t|never|always|no longer"
    rf"|{PAST_TENSE}"
    r"|usually|often|currently|[a-z]{2,}[^su\W]s)\b(?! (?:and|or)\b)(?:['’]\w+)? \S"
    rf"|[不没很在是有我他她住对爱]|喜欢|用户|每[天周月年]|[{CHINESE}]{{5}}",
    re.IGNORECASE,
)


def plain(text: str) -> str:
    """The text without the marks for bold and italics. Code keeps its backticks and all that is between them."""
    if len(text) > LONGEST_ITEM:
        return text.strip()
    for _nesting in range(2):
        text = _CODE_OR_EMPHASIS.sub(lambda found: next(filter(None, found.groups())), text)
    return text.strip()


def label_of(text: str) -> str:
    """A heading's words, without its number, emoji, marks and colon."""
    return _DECORATION.sub("", plain(text).strip("【】_").lstrip("#")).rstrip(":：.。 ")


def ends_with_colon(text: str) -> bool:
    return text.rstrip("*_ ").endswith((":", "："))


def is_marked(text: str) -> bool:
    """Whether a line is marked as a heading in the way that chat answers do: all bold, or ending in a colon."""
    return ends_with_colon(text) or bool(_BOLD_LINE.fullmatch(text))


def is_bare_heading(text: str) -> bool:
    return len(text) <= 40 and bool(_BARE_HEADING.fullmatch(_DECORATION.sub("", text)))


def introduces_list(text: str) -> bool:
    """Whether a sentence above a list says what its items are, as “I never eat these.” does."""
    return len(text) <= 120 and bool(_POINTS_AHEAD.search(text) or _NEGATION.search(text))


def split_field(text: str) -> tuple[str, str] | None:
    """The two parts of “Name: Mara”."""
    found = _FIELD.fullmatch(plain(text))
    return (found["label"].strip(), found["value"]) if found and not is_remark(text) else None


def answers(text: str, question: str) -> bool:
    """Whether the two are a pair such as “Q: Any pets?” and “A: None”."""
    return bool(_ANSWER.match(text.lstrip("*_")) and _QUESTION.match(question.lstrip("*_")))


def is_remark(text: str) -> bool:
    """Whether the assistant is talking to the person, and not about them."""
    return bool(_REMARK.match(plain(text))) or is_offer(text)


def is_offer(text: str) -> bool:
    return any(map(_OFFER.match, _endings(plain(text))))


def _endings(text: str) -> tuple[str, ...]:
    """The last sentence. If it leads into a list, also its last clause."""
    sentence = re.split(r"(?<=[.!]) |(?<=[。！])(?=.)", text)[-1]
    return (sentence, re.split(", |，", sentence)[-1]) if ends_with_colon(sentence) else (sentence,)


def says_nothing_is_known(text: str) -> bool:
    return bool(_NOTHING_KNOWN.match(text))


def are_evidence(texts: list[str]) -> bool:
    """Whether the lines below an item say only how and when the assistant learnt it."""
    others = [text for text in map(plain, texts) if not _DATE_LABEL.match(text)]
    return bool(others) and all(map(_EVIDENCE.match, others))


def is_past(label: str) -> bool:
    return bool(_PAST.match(label))


def is_worded_as_memory(text: str) -> bool:
    return bool(_MEMORY.match(text))


def is_withdrawn(label: str) -> bool:
    return bool(_WITHDRAWN.match(label[:300]))


def subject_of_introduction(label: str) -> str:
    """What an assistant's opening line adds to the items below it. Nothing, for “Here is what I remember”."""
    label = re.split(", but (?=here)", label)[-1]
    if len(label) > 300 or not _ABOUT_MEMORY.search(label) or _NEGATION.search(label):
        return label
    found = _SUBJECT_OF_INTRODUCTION.search(label)
    subject = next(filter(None, found.groups())) if found else ""
    return subject_of_introduction(subject) if subject else ""


def is_introduction(label: str) -> bool:
    """Any pleasantry may come before it, as in “Good question! Here is what I know”."""
    return any(_REMARK.match(words) or _OWN_INTRODUCTION.match(words) for words in (label, *_endings(f"{label}:")))


def is_category(label: str) -> bool:
    return all(_EMPTY.fullmatch(part) or _TOPIC.fullmatch(part) for part in _AND.split(label) if part)


def is_sentence(text: str) -> bool:
    return bool(_SENTENCE.match(text))


def is_needed(label: str, statement: str) -> bool:
    """Whether the statement loses its sense without this heading. An unknown heading is taken to matter."""
    if _EMPTY.fullmatch(label) or re.match(rf"{re.escape(label)}(?![a-z+#])", statement, re.IGNORECASE):
        return False
    return not is_category(label) or not (is_sentence(statement) or split_field(statement))


def join(parts: list[str]) -> str:
    """“Foods I never eat: Pork”, with a Chinese colon after Chinese."""
    *heads, last = parts
    return "".join(head + ("：" if re.search(f"[{CHINESE}）]$", head) else ": ") for head in heads) + last
