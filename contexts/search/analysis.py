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

from contexts.search.vocabulary import BASE_FORMS, FUNCTION_WORDS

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
    """The distinct terms that carry a query's meaning; all its terms if none does, as in "The Who"."""
    meaningful = _TOKEN.sub(lambda token: " " if _is_function_word(token) else token[0], text)
    return list(dict.fromkeys(terms(meaningful) or terms(text)))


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


def key_of(text: str) -> int:
    """A 64-bit stand-in for a term or a name, which keeps index rows small and of one size."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)
