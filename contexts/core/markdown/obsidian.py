"""Syntax from Obsidian and GitHub: `[[links]]`, `==highlights==`, `- [ ]` task boxes and `> [!note]` callouts."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

# Any other type of callout is shown as a note.
CALLOUT_TONES = {
    **dict.fromkeys(["tip", "hint", "success", "check", "done"], "good"),
    **dict.fromkeys(["warning", "caution", "attention", "important", "question", "help", "faq"], "warn"),
    **dict.fromkeys(["danger", "error", "failure", "fail", "missing", "bug"], "danger"),
}

_WIKI_LINK = re.compile(r"\[\[([^\[\]|\n]{1,400})(?:\|([^\[\]\n]{0,400}))?\]\]")
# Not after a letter or digit, as in `x==1 and y==2`. Chinese has no spaces, so its characters do not count.
_HIGHLIGHT = re.compile(r"(?<![A-Za-z0-9=])==(?![\s=])((?:[^=`]|=(?!=)|`[^`]*`){1,2000}+)(?<!\s)==")
_TASK = re.compile(r"\[([ xX])\](?:\s+|$)")
_CALLOUT = re.compile(r"\[!([\w-]{1,40})\][+-]?[ \t]*(.*)\n?")


def obsidian_plugin(parser: MarkdownIt) -> None:
    parser.inline.ruler.before("link", "wiki_link", _wiki_link)
    parser.inline.ruler.before("emphasis", "highlight", _highlight)
    parser.core.ruler.before("inline", "tasks_and_callouts", _tasks_and_callouts)


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        token = state.push("wiki_link", "", 0)
        token.content, token.info = found[1].strip(), (found[2] or "").strip()
    state.pos = found.end()
    return True


def _highlight(state: StateInline, silent: bool) -> bool:
    found = _HIGHLIGHT.match(state.src, state.pos, state.posMax)
    if silent or not found:
        return False
    outer_end = state.posMax
    state.pos, state.posMax = found.span(1)
    state.push("mark_open", "mark", 1)
    state.md.inline.tokenize(state)
    state.push("mark_close", "mark", -1)
    state.pos, state.posMax = found.end(), outer_end
    return True


def _tasks_and_callouts(state: StateCore) -> None:
    """Each is a marker at the start of the first paragraph of a list item or a quotation."""
    tokens: list[Token] = []
    for token in state.tokens:
        if token.type == "inline" and len(tokens) > 1 and tokens[-1].type == "paragraph_open":
            container = tokens[-2]
            if container.type == "list_item_open" and (task := _TASK.match(token.content)):
                container.attrSet("class", "task")
                tokens.append(Token("task_box", "", 0, meta={"done": task[1] != " "}))
                token.content = token.content[task.end() :]
            elif container.type == "blockquote_open" and (callout := _CALLOUT.match(token.content)):
                container.attrSet("class", f"callout {CALLOUT_TONES.get(callout[1].lower(), 'info')}")
                tokens[-1:-1] = [
                    Token("paragraph_open", "p", 1, attrs={"class": "callout-title"}, block=True),
                    Token("inline", "", 0, content=callout[2] or callout[1].capitalize()),
                    Token("paragraph_close", "p", -1, block=True),
                ]
                token.content = token.content[callout.end() :]
        tokens.append(token)
    state.tokens[:] = tokens
