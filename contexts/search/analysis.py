"""Turns text into the terms that keyword search matches.

Words are folded and stemmed. Scripts written without spaces give each character and each
pair of characters, which needs no dictionary and finds more than a word segmenter does.
"""

import hashlib
import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import Stemmer

from contexts.search.vocabulary import BASE_FORMS, EVERYDAY_WORDS, FUNCTION_CHARACTERS, FUNCTION_WORDS

UNSPACED = (
    "\u0e00-\u0e7f"  # Thai
    "\u3005\u3007\u3041-\u30fa\u30fc"  # kana
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
    "\uac00-\ud7a3"  # Hangul, whose particles join the word before them
)
_LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0300-\u036f\u0900-\u0963])"
_TOKEN = re.compile(
    rf"(?P<run>[{UNSPACED}]+)"
    rf"|(?P<word>[A-Za-z]{{1,8}}(?:\+\+|[#＃](?!{_LETTER}))|{_LETTER}+)"
    rf"(?:['’](?:s|t|d|m|re|ve|ll)(?!{_LETTER}))?"
)
_UNSPACED_FILLER = re.compile(
    "|".join(sorted(word for word in EVERYDAY_WORDS | FUNCTION_CHARACTERS if not word.isascii()))
)
_ACCENT = re.compile("[\u0300-\u036f]")
LONGEST_WORD = 64

_per_thread = threading.local()


def located_terms(text: str) -> Iterator[tuple[str, int]]:
    """Each term of `text`, with the offset at which it starts."""
    for token in _TOKEN.finditer(text):
        if run := token["run"]:
            for index, character in enumerate(run):
                yield character, token.start() + index
                if index + 1 < len(run):
                    yield run[index : index + 2], token.start() + index
        else:
            yield stem(token["word"][:LONGEST_WORD]), token.start()


def terms(text: str) -> list[str]:
    return [term for term, _ in located_terms(text)]


def query_terms(text: str) -> list[str]:
    """The terms that carry a query's meaning; all its terms if none does, as in "The Who"."""
    meaningful = _TOKEN.sub(lambda token: " " if _is_function_word(token) else token[0], text)
    return [term for term in terms(meaningful) if term not in FUNCTION_CHARACTERS] or terms(text)


def topic_terms(text: str) -> list[str]:
    """The distinct terms that say what a text is about. A lone character counts only where it stands alone."""
    found: list[str] = []
    for token in _TOKEN.finditer(_UNSPACED_FILLER.sub(" ", text)):
        if run := token["run"]:
            found += [run[index : index + 2] for index in range(max(len(run) - 1, 1))]
        elif not _is_function_word(token):
            found.append(stem(token["word"][:LONGEST_WORD]))
    return [term for term in dict.fromkeys(found) if term not in _EVERYDAY_TERMS]


def subject_of(text: str) -> str:
    """The term for whom or what a text opens with, as in "Ada: I moved", "Rex is ill" or "小王：你好"."""
    token = _TOKEN.search(text, 0, LONGEST_WORD)
    if token is None:
        return ""
    if run := token["run"]:
        is_label = len(run) <= 4 and text[token.end() : token.end() + 1] in ("", ":", "：")
        return run[:2] if is_label else ""
    return stem(token["word"]) if token["word"][0].isupper() and not _is_function_word(token) else ""


def is_lone_character(term: str) -> bool:
    """One character of a script without spaces, which is usually only part of a word."""
    return len(term) == 1 and not term.isascii()


def _is_function_word(token: re.Match[str]) -> bool:
    word = token["word"]
    if not word or (len(word) > 1 and word.isupper()):  # IT and US are not "it" and "us".
        return False
    return word.lower() in FUNCTION_WORDS or token[0].endswith(("'t", "’t"))


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    folded = _ACCENT.sub("", unicodedata.normalize("NFKD", word)).casefold()
    if not hasattr(_per_thread, "stemmer"):  # A stemmer keeps state while it works.
        _per_thread.stemmer = Stemmer.Stemmer("english", 0)
    return str(_per_thread.stemmer.stemWord(BASE_FORMS.get(folded, folded)))


_EVERYDAY_TERMS = frozenset(map(stem, EVERYDAY_WORDS))


def key_of(text: str) -> int:
    """A 64-bit stand-in for a term or a name, which keeps index rows small and of one size."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)
