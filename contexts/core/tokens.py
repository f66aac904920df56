"""An estimate of tokens that needs no tokenizer."""

import math
import re

# A common word is one token, and a long one several. Digits go in threes.
_ASCII_PIECE = re.compile(r"[A-Za-z]{1,7}|[0-9]{1,3}|[!-~\n]")
# Every id costs the same, so that what fits does not depend on chance.
_RANDOM_DIGITS = re.compile(r"[0-9a-f]{10}")
_TOKENS_OF_RANDOM_DIGITS = 7


def count_tokens(text: str) -> int:
    """Outside ASCII, a token for each character, and two for an emoji or a rare Chinese character."""
    ascii_length = len(text.encode("ascii", "ignore"))
    others = len(text.encode("utf-16-le")) // 2 - ascii_length
    words, ids = _RANDOM_DIGITS.subn("", text)
    pieces = len(_ASCII_PIECE.findall(words)) + ids * _TOKENS_OF_RANDOM_DIGITS
    return max(pieces, math.ceil(ascii_length / 4)) + others


def cut_to(text: str, tokens: int) -> str:
    """The start of the text, within that many tokens."""
    text = text[: tokens * 4]
    while (count := count_tokens(text)) > tokens:
        text = text[: len(text) * tokens // count]
    return text.rstrip()
