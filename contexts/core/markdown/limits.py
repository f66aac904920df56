"""Bounds on the time and memory that rendering takes. What is past a bound is shown as plain text."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

CPU_SECONDS = 2
# The parser's time grows with the square of a paragraph's length, for some paragraphs.
LONGEST_PARAGRAPH = 20_000
# A list takes two levels for each one that its reader sees.
DEEPEST_LEVEL = 60
# A cell of a table takes three and an item of a list five. Collecting the garbage of more stalls every request.
MOST_BLOCK_TOKENS = 60_000
# A reference link repeats its address at each use.
MOST_ADDRESS_CHARACTERS = 4_000_000


class TooComplex(Exception):
    pass


@dataclass
class Budget:
    """The parser's environment holds one, as `budget`."""

    ends_at: float = field(default_factory=lambda: time.thread_time() + CPU_SECONDS)
    # Reading the thread's time is a system call, so the cheaper wall clock is read first.
    safe_until: float = field(default_factory=lambda: time.monotonic() + CPU_SECONDS)
    has_plain_parts: bool = False

    def check(self) -> None:
        if time.monotonic() > self.safe_until and time.thread_time() > self.ends_at:
            raise TooComplex


def limits_plugin(parser: MarkdownIt) -> None:
    # At `maxNesting` the parser drops the rest of the text in silence, so our own bound comes first.
    parser.options["maxNesting"] = DEEPEST_LEVEL + 4
    # With `alt`, it also runs for each line of a long block.
    parser.block.ruler.before("table", "budget", _check_block, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.inline.ruler.before("text", "budget", _check_inline)
    parser.core.ruler.at("inline", _parse_paragraphs)


def _check_block(state: StateBlock, _start: int, _end: int, _silent: bool) -> bool:
    if state.level > DEEPEST_LEVEL or len(state.tokens) > MOST_BLOCK_TOKENS:
        raise TooComplex
    state.env["budget"].check()
    return False


def _check_inline(state: StateInline, _silent: bool) -> bool:
    state.env["budget"].check()
    return False


def _parse_paragraphs(state: StateCore) -> None:
    addresses = 0
    for token in state.tokens:
        if token.type != "inline":
            continue
        if len(token.content) > LONGEST_PARAGRAPH:
            token.children = [Token("plain_text", "", 0, content=token.content)]
            state.env["budget"].has_plain_parts = True
        else:
            token.children = state.md.inline.parse(token.content, state.md, state.env, [])
        addresses += _attribute_characters(token.children)
        if addresses > MOST_ADDRESS_CHARACTERS:
            raise TooComplex


def _attribute_characters(tokens: Sequence[Token]) -> int:
    return sum(len(str(value)) for token in tokens for value in token.attrs.values())
