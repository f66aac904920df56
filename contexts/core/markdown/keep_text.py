"""Standard Markdown hides some of what its author typed. These rules show it."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, reference, table
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

# Each cell costs about a kilobyte, and the parser fills short rows with empty ones.
MOST_COLUMNS = 200

_LANGUAGE = re.compile(r"[\w+#.-]{0,30}", re.ASCII)


def keep_text_plugin(parser: MarkdownIt) -> None:
    parser.options["store_labels"] = True
    parser.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    parser.block.ruler.at("reference", _reference)
    parser.core.ruler.after("inline", "keep_text", _show_hidden_text)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A row's extra cells join its last one."""
    first = len(state.tokens)
    if state.src.count("|", state.bMarks[start], state.eMarks[start]) > MOST_COLUMNS:
        return False
    if not table(state, start, end, silent):
        return False
    cells: list[Token] = []
    for token in state.tokens[first:]:
        if token.type == "inline":
            cells.append(token)
        elif token.type == "tr_close":
            assert cells[-1].map
            written = escapedSplit(getLine(state, cells[-1].map[0]).strip().removeprefix("|"))
            extra = filter(None, map(str.strip, written[len(cells) :]))
            cells[-1].content = " | ".join([cells[-1].content, *extra])
            cells = []
    return True


def _reference(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Leaves a token for each definition of a link. A footnote, `[^1]: text`, is no definition."""
    if state.src.startswith("[^", state.bMarks[start] + state.tShift[start]):
        return False
    known = len(state.env.get("references", ()))
    if not reference(state, start, end, silent):
        return False
    token = state.push("definition", "", 0)
    token.content = state.getLines(start, state.line, state.blkIndent, keepLastLF=False)
    # A second definition of one label is never used.
    if len(state.env["references"]) > known:
        token.meta["label"] = next(reversed(state.env["references"]))
    return True


def _show_hidden_text(state: StateCore) -> None:
    used = {child.meta.get("label") for token in state.tokens for child in token.children or ()} - {None}
    for token in state.tokens:
        if token.type == "definition":
            token.hidden = token.meta.get("label") in used
        elif token.type == "fence" and not _LANGUAGE.fullmatch(token.info.strip()):
            token.content, token.info = f"{token.info.strip()}\n{token.content}", ""
