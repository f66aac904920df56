"""Reading the YAML at the top of a page: every scalar stays the string that was typed."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import yaml

from .errors import GrammarError, check_storable, excerpt, gettext_noop
from .lines import newline_of, split_lines

TIERS = ("public", "recruiter", "friend", "private")
BOM = "\ufeff"
# Pages are held to the configured limit when they are saved; this only keeps an edit's recursion bounded.
DEEPEST = 200

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_OPENING = re.compile(r"\ufeff?---[ \t]*(?:\r\n?|\n)")
_CLOSING = re.compile(r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*+(?:\r\n?|\n|\Z)")
_YAML_LINE = re.compile("[^\r\n\x85\u2028\u2029]*(?:\r\n|.|\\Z)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Split:
    """A page's frontmatter, its two delimiter lines, and its body. With no frontmatter, `opening` is at most a BOM."""

    opening: str
    yaml: str
    closing: str
    body: str

    @property
    def head(self) -> str:
        return self.opening + self.yaml + self.closing

    @property
    def first_body_line(self) -> int:
        return len(split_lines(self.head)) + 1 if self.closing else 1

    @property
    def newline(self) -> str:
        return newline_of(self.opening if self.closing else self.body)

    def with_body(self, body: str) -> str:
        if not self.closing:
            # An empty block on top keeps a body that starts with `---` from becoming frontmatter.
            guard = f"---{self.newline}" * 2 if opens_frontmatter(body) else ""
            return self.opening + guard + body
        is_ended = self.closing.endswith(("\r", "\n"))
        return self.head + ("" if is_ended or not body else self.newline) + body

    def with_yaml(self, source: str) -> str:
        if self.closing:
            return self.opening + source + self.closing + self.body
        return f"{self.opening}---{self.newline}{source}---{self.newline}{self.body}"


@dataclass(slots=True)
class Node:
    """A YAML value and where it stands. The children of a mapping alternate between key and value."""

    value: Any
    start: int
    end: int
    line: int
    is_flow: bool = False
    children: list["Node"] = field(default_factory=list)

    def entry(self, key: str) -> tuple["Node", "Node"] | None:
        pairs = zip(self.children[::2], self.children[1::2], strict=True)
        return next((pair for pair in pairs if pair[0].value == key), None)


def split(text: str) -> Split:
    opening = _OPENING.match(text)
    if opening and (closing := _CLOSING.search(text, opening.end())):
        return Split(opening[0], text[opening.end() : closing.start()], closing[0], text[closing.end() :])
    return Split(BOM, "", "", text[1:]) if text.startswith(BOM) else Split("", "", "", text)


def opens_frontmatter(text: str) -> bool:
    return bool(split(text).closing)


def read(source: str, *, max_depth: int = DEEPEST) -> Node:
    empty = Node({}, 0, 0, 2)
    if not source:
        return empty
    starts = [0, *accumulate(map(len, _YAML_LINE.findall(source)))]
    try:
        events = yaml.parse(source, Loader=_LOADER)
        roots = [_build(event, events, starts, room=max_depth) for event in events if isinstance(event, yaml.NodeEvent)]
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        raise GrammarError(
            gettext_noop(
                "The frontmatter is not valid YAML at line %(line)s (%(problem)s). "
                "Close its brackets, and put quotes around a value that holds a colon."
            ),
            line=mark.line + 2 if mark else 2,
            problem=getattr(error, "problem", None) or getattr(error, "reason", ""),
        ) from None
    if len(roots) > 1 or (roots and not isinstance(roots[0].value, dict)):
        raise GrammarError(
            gettext_noop("The frontmatter at line %(line)s must be lines of “key: value”."),
            line=roots[-1].line,
        )
    return roots[0] if roots else empty


def text_field(root: Node, key: str) -> str:
    if not (entry := root.entry(key)):
        return ""
    if not isinstance(entry[1].value, str):
        raise GrammarError(
            gettext_noop("Line %(line)s: “%(key)s” must be plain text. Put quotes around its value."),
            line=entry[0].line,
            key=key,
        )
    return entry[1].value.strip()


def list_field(root: Node, key: str) -> tuple[str, ...]:
    """A YAML list, a JSON array in a string, or a string with commas: people and agents write all three."""
    if not (entry := root.entry(key)):
        return ()
    items = entry[1].value
    if isinstance(items, str):
        items = _split_list(items)
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise GrammarError(
            gettext_noop("Line %(line)s: “%(key)s” must be a list of words, such as [work, travel]."),
            line=entry[0].line,
            key=key,
        )
    check_storable("".join(items), first_line=entry[0].line)
    return tuple(dict.fromkeys(filter(None, map(bare_item, items))))


def bare_item(item: str) -> str:
    return item.strip().lstrip("#").strip()


def stated_tier(root: Node) -> str | None:
    stated = {key: tier for key in ("visibility", "tier") if (tier := text_field(root, key).lower())}
    for key, tier in stated.items():
        if tier not in TIERS:
            raise GrammarError(
                gettext_noop("Line %(line)s: “%(tier)s” is not a tier. Use public, recruiter, friend or private."),
                line=(root.entry(key) or (root,))[0].line,
                tier=excerpt(tier),
            )
    if len(set(stated.values())) > 1:
        raise GrammarError(
            gettext_noop("Line %(line)s: “tier” and “visibility” disagree. Keep one of them."),
            line=(root.entry("tier") or (root,))[0].line,
        )
    return next(iter(stated.values()), None)


def _split_list(text: str) -> Any:
    if text.lstrip().startswith("["):
        try:
            return json.loads(text, parse_int=str, parse_float=str)
        except (ValueError, RecursionError):
            text = text.strip().strip("[]")
    return [] if text in ("null", "~") else re.split("[,，、]", text)


def _build(event: Any, events: Iterator[Any], starts: list[int], *, room: int) -> Node:
    def offset(mark: Any) -> int:
        return int(starts[mark.line] + mark.column)

    node = Node(None, offset(event.start_mark), offset(event.end_mark), event.start_mark.line + 2)
    if isinstance(event, yaml.AliasEvent):
        raise GrammarError(
            gettext_noop("Line %(line)s: YAML aliases are not read. Write the value out, or quote it."),
            line=node.line,
        )
    if isinstance(event, yaml.ScalarEvent):
        check_storable(event.value, first_line=node.line)
        node.value = event.value
        return node
    if room == 0:
        raise GrammarError(
            gettext_noop("Line %(line)s: the frontmatter is nested too deeply. Flatten it."), line=node.line
        )
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        node.children.append(_build(inner, events, starts, room=room - 1))
    node.is_flow = bool(event.flow_style)
    # The end of a block is reported at the next key, past any comments in between.
    node.end = offset(inner.end_mark) if node.is_flow or not node.children else node.children[-1].end
    is_list = isinstance(event, yaml.SequenceStartEvent)
    node.value = [child.value for child in node.children] if is_list else _mapping(node.children)
    return node


def _mapping(children: list[Node]) -> dict[str, Any]:
    mapping = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key.value, str):
            raise GrammarError(
                gettext_noop("Line %(line)s: a key must be plain text. Put quotes around braces."),
                line=key.line,
            )
        if key.value in mapping:
            raise GrammarError(
                gettext_noop("Line %(line)s: “%(key)s” is given twice. Keep one."),
                line=key.line,
                key=excerpt(key.value),
            )
        mapping[key.value] = value.value
    return mapping
