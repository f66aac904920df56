"""Whether two questions are the same, judged by their words alone. No Django here.

A model cannot tell "staging" from "production", or $50 from $500. A wrong "same" acts in the person's name, and
a wrong "different" costs them one click, so whatever is not known here to be harmless counts as a difference.
"""

import re
import unicodedata
from collections.abc import Iterator

# Not NFKC, which would also turn 10² into 102.
_PLAIN_FORMS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("‘’“”「」。、", '\'\'"""".,')
_HAN = "\u3400-\u9fff\U00020000-\U000323af"
_CHUNK = re.compile(rf"`[^`]*`|[{_HAN}]|[^\s`{_HAN}]+|`")
# Where case is meaning: code, options, paths, bits against bytes, and names that spell a pronoun.
_CASED = re.compile(r"[`$-].*|.*[/\\_].*|[\d.]*[kKmMgGtT][bB]|US|IT|WHO")
_WORD_AND_PAUSE = re.compile(r"(.*[\w\"')%+#])([,;:.?!])")


def normalised(question: str) -> str:
    """The question without its case, spacing, character width and closing mark."""
    return " ".join(map(_folded, _tokens(question)))


def same_label(first: str, second: str) -> bool:
    return normalised(first) == normalised(second) != "" or first.strip() == second.strip()


def same_words(first: str, second: str) -> bool:
    """Leaving out filler and inflection, the same words in the same order."""
    ours, theirs = _telling_words(first), _telling_words(second)
    return 0 < len(ours) == len(theirs) and all(map(_Word.matches, ours, theirs))


def _tokens(question: str) -> list[str]:
    """Symbols stay in their word, so that C++ is not C, -5 not 5, and ./build not /build."""
    text = unicodedata.normalize("NFC", question).translate(_PLAIN_FORMS)
    tokens: list[str] = []
    for chunk in _CHUNK.findall(text.rstrip("?! \t\r\n")):
        parts = _WORD_AND_PAUSE.fullmatch(chunk)
        tokens.extend(parts.groups() if parts else [chunk])
    # A full stop ends a sentence only when it touches a word: "git add ." keeps its dot.
    if tokens[-1:] == ["."] and not re.search(r"\s\.[?!\s]*\Z", text[-50:]):
        tokens.pop()
    return tokens


def _folded(token: str) -> str:
    return token if _CASED.fullmatch(token) else token.casefold()


# Ways of saying one thing, as patterns over tokens that are joined by spaces. The first of each row replaces the rest.
_PHRASINGS = [
    ("", r"^(?:(?:ok|okay|so|well|by the way) ,|quick question [,:]|请 问(?! [一他她下问])(?: ,)?)"),
    ("", r"^please(?: ,)?|, please$"),
    ("should i", r"shall i|(?:do you want|would you like) me to"),
    ("should i", r"should i (?:go ahead and|please)"),
    ("should we", r"shall we"),
    ("can i", r"may i|is it (?:ok|okay|all right|alright) (?:if i|for me to)"),
    ("do you prefer", r"would you prefer"),
    ("do you want", r"would you like"),
    ("what is", r"what's"),
    ("你", r"您"),
    ("要", r"要 不 要|需 不 需 要|是 否 需 要|是 否 要|(?<!不 )需 要"),
    ("可 以", r"可 不 可 以|是 否 可 以"),
    ("前", r"之 前"),
    ("后", r"之 后"),
    ("", r"[吗呢呀啊]$"),
]
_REWRITES = [(plain, re.compile(rf"(?<!\S)(?:{others})(?!\S)", re.IGNORECASE)) for plain, others in _PHRASINGS]

_DETERMINER = re.compile("the|this|that|these|those|my|your|our|their|his|her|its|which|what|whose")
# After these, "I commit" and "committing" say the same.
_CONJUNCTIONS = ("before", "after", "when", "while")
# "The most" is not "most", nor "the next week" "next week".
_NEED_THEIR_ARTICLE = ("most", "next", "last", "other", "few", "first")
# Each is another word without its s.
_NOT_A_PLURAL = re.compile(
    "news|windows|glasses|goods|arms|customs|means|savings|premises|minutes|letters|papers|works|times|rails|teams"
    "|pandas|requests|sheets|docs|slides|pages|numbers|maps|notes|shorts|spirits|woods|looks|lens|does"
)


class _Word:
    def __init__(self, token: str, *, earlier: list[str]) -> None:
        self.text = _folded(token)
        # A capital marks a name, and Williams is not William.
        is_common = token.isascii() and token.isalpha() and token.islower()
        # "The backup" is not "the backups", though "use a tab" may be put as "use tabs".
        opens_clause = bool(earlier) and earlier[-1] in _CONJUNCTIONS
        is_particular = not opens_clause and any(map(_DETERMINER.fullmatch, earlier[-3:]))
        self.stems = {self.text}
        self.may_inflect = is_common and not is_particular
        if self.may_inflect:
            self.stems.update(_singulars(token))
            if opens_clause:
                self.stems.update(_infinitives(token))

    def matches(self, other: "_Word") -> bool:
        if self.may_inflect and other.may_inflect:
            return self.text in other.stems or other.text in self.stems
        return self.text == other.text


def _telling_words(question: str) -> list[_Word]:
    tokens = _tokens(question)
    # Quoted text is the very thing asked about, filler and all.
    if any(mark in token for token in tokens for mark in '"`《') or any(token[0] == "'" for token in tokens):
        return [_Word(token, earlier=["the"]) for token in tokens]
    text = " ".join(tokens)
    for plain, others in _REWRITES:
        text = " ".join(others.sub(plain, text).split())
    words: list[_Word] = []
    earlier: list[str] = []
    for token in text.split():
        previous = earlier[-1] if earlier else ""
        if token in ("I", "i") and previous in _CONJUNCTIONS:
            continue
        # With a capital, "The" is part of a name.
        if token != "the":
            keeps_article = previous == "the" and token in _NEED_THEIR_ARTICLE
            words.append(_Word(f"the {token}" if keeps_article else token, earlier=earlier))
        earlier.append(token.casefold())
    return words


def _singulars(word: str) -> Iterator[str]:
    # Short words and those with no vowel are mostly abbreviations, such as aws and https.
    if len(word) < 4 or _NOT_A_PLURAL.fullmatch(word) or not re.search("[aeiou]", word):
        return
    if word.endswith("ies"):
        yield f"{word[:-3]}y"
    if word.endswith(("ches", "shes", "xes", "sses")):
        yield word[:-2]
    if word.endswith("s") and not word.endswith(("ss", "us", "is", "os")):
        yield word[:-1]


def _infinitives(word: str) -> Iterator[str]:
    stem = word.removesuffix("ing")
    if stem != word and len(stem) >= 3:
        yield from (stem, f"{stem}e")
        if stem[-1] == stem[-2]:
            yield stem[:-1]
