"""Cuts long text into passages that each hold about one thought and fit the model."""

import re
from collections.abc import Iterator

# In bytes of UTF-8, which follow the model's tokens in English and in Chinese far better than characters do.
PASSAGE_BYTES = 1000

# From the best place to cut to the worst. Each matches between characters, so no text is lost.
_BOUNDARIES = [
    re.compile(r"(?<=\n\n)|(?<=\n\r\n)"),
    re.compile(r"(?<=\n)"),
    re.compile(r"(?<=[.!?] )|(?<=[。！？；])"),
    re.compile(r"(?<=[\s，、])"),
]


def split(text: str) -> list[str]:
    """Short text comes back whole and as it was given."""
    if len(text.encode()) <= PASSAGE_BYTES:
        return [text]
    return [passage.strip() for passage in _pack(text, 0) if passage.strip()] or [""]


def _pack(text: str, depth: int) -> Iterator[str]:
    if depth == len(_BOUNDARIES):
        step = PASSAGE_BYTES if text.isascii() else PASSAGE_BYTES // 4
        yield from (text[start : start + step] for start in range(0, len(text), step))
        return
    passage, size = "", 0
    for piece in _BOUNDARIES[depth].split(text):
        piece_size = len(piece.encode())
        if size + piece_size > PASSAGE_BYTES:
            yield passage
            passage, size = "", 0
        if piece_size > PASSAGE_BYTES:
            yield from _pack(piece, depth + 1)
        else:
            passage, size = passage + piece, size + piece_size
    yield passage
