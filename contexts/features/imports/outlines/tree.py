"""Parses a list of memories into a tree, in which each item lies under the headings and items that it belongs to."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from contexts.features.imports.outlines import labels
from contexts.features.imports.outlines.markup import FIELD_BULLET, as_markdown

# Blocks only: CommonMark does not see the bold in “**名字：**小禾”, so `labels.plain` removes inline marks.
_PARSER = (
    MarkdownIt("commonmark", {"maxNesting": 100})
    .enable("table")
    .disable(["code", "fence", "reference", "html_block", "inline", "text_join"])
)
_LISTS = ("bullet_list", "ordered_list")
# A line that serves as a heading ranks below the six real levels.
_BOLD_LEVEL, _COLON_LEVEL = 7, 8
_MOST_HEADINGS = 12
_WRAP_IN_CHINESE = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff\uff00-\uffef])")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


class Role(Enum):
    HEADING = auto()
    ITEM = auto()
    ROW = auto()
    PROSE = auto()


@dataclass
class Node:
    role: Role
    text: str = ""
    line: int = 0
    level: int = 0
    # A table row's cells, each with its column's header.
    cells: list[tuple[str, str]] = field(default_factory=list)
    children: list["Node"] = field(default_factory=list)

    @property
    def has_content(self) -> bool:
        return any(child.role is not Role.HEADING for child in self.children)


def parse(text: str) -> list[Node]:
    return _Builder(text).build()


def unwrapped(text: str) -> str:
    return " ".join(_WRAP_IN_CHINESE.sub("", "\n".join(line.strip() for line in text.split("\n"))).split("\n")).strip()


class _Builder:
    def __init__(self, text: str) -> None:
        self.lines = as_markdown(text)

    def build(self) -> list[Node]:
        return self._blocks(SyntaxTreeNode(_PARSER.parse("\n".join(line.text for line in self.lines))).children)

    def _blocks(self, blocks: list[SyntaxTreeNode]) -> list[Node]:
        root = Node(Role.HEADING)
        path = [root]
        for before, block, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
            if level := self._heading_level(block, after):
                _close_headings(path, level)
                heading = Node(Role.HEADING, _text(block), self._number(block), level)
                path[-1].children.append(heading)
                path.append(heading)
            elif before and self._continues_numbered_item(before, block):
                path[-1].children[-1].children += self._content(block)
            else:
                if path[-1].has_content and (block.type in ("paragraph", "hr") or block.markup == FIELD_BULLET):
                    _close_headings(path, _COLON_LEVEL)
                path[-1].children += self._content(block)
        return root.children

    def _heading_level(self, block: SyntaxTreeNode, after: SyntaxTreeNode | None) -> int:
        if block.type == "heading":
            return int(block.tag[1])
        if block.type != "paragraph" or after is None:
            return 0
        text = _text(block)
        if labels.is_marked(text):
            return _COLON_LEVEL if labels.ends_with_colon(text) else _BOLD_LEVEL
        if after.type not in (*_LISTS, "table"):
            return 0
        if labels.is_offer(text) or labels.introduces_list(text):
            return _COLON_LEVEL
        return _BOLD_LEVEL if labels.is_bare_heading(text[:1].upper() + text[1:]) else 0

    def _continues_numbered_item(self, before: SyntaxTreeNode, block: SyntaxTreeNode) -> bool:
        """Bullets under a numbered item are often not indented."""
        if before.type != "ordered_list" or block.type != "bullet_list" or not block.map:
            return False
        return len(before.children) == 1 or bool(self.lines[block.map[0] - 1].text)

    def _content(self, block: SyntaxTreeNode) -> list[Node]:
        if block.type in _LISTS:
            return _grouped([self._item(item) for item in block.children])
        if block.type == "table":
            return self._rows(block)
        if block.type == "paragraph":
            return [Node(Role.PROSE, _text(block), self._number(block))]
        return self._blocks(block.children)

    def _item(self, item: SyntaxTreeNode) -> Node:
        node = Node(Role.ITEM, line=self._number(item))
        blocks = item.children
        if blocks and blocks[0].type in ("paragraph", "heading"):
            # “- # of cats: 2” is text, although Markdown takes it for a heading.
            node.text, blocks = f"{blocks[0].markup.strip('-=')} {_text(blocks[0])}".strip(), blocks[1:]
        for child in self._blocks(blocks):
            if child.role is Role.PROSE and not node.children:
                node.text = f"{node.text} {child.text}".strip()
            else:
                node.children.append(child)
        return node

    def _rows(self, table: SyntaxTreeNode) -> list[Node]:
        header, *rows = (row for part in table.children for row in part.children)
        names = [name[:100] for name in self._cells(header)]
        return [
            Node(Role.ROW, line=self._number(row), cells=list(zip([*names, *[""] * len(cells)], cells, strict=False)))
            for row in rows
            if any(cells := self._cells(row))
        ] or [Node(Role.PROSE, " | ".join(filter(None, names)), self._number(header))]

    def _cells(self, row: SyntaxTreeNode) -> list[str]:
        line = self.lines[row.map[0] if row.map else 0].row.removeprefix("|")
        return [cell.strip().replace("\\|", "|") for cell in _CELL_BORDER.split(line)]

    def _number(self, block: SyntaxTreeNode) -> int:
        return self.lines[block.map[0] if block.map else 0].number


def _close_headings(path: list[Node], level: int) -> None:
    """Leave on `path` only the headings that a new one of this level lies under."""
    # Of two lines in a row that serve as headings, the second lies under the first.
    follows_heading = not path[-1].children and not labels.is_remark(path[-1].text)
    if follows_heading and max(path[-1].level, _BOLD_LEVEL) <= level and len(path) < _MOST_HEADINGS:
        return
    while path[-1].level >= level or (path[-1].level >= _BOLD_LEVEL and path[-1].has_content):
        path.pop()


def _grouped(items: list[Node]) -> list[Node]:
    """In a flat list, an item such as “Dislikes:” heads the items after it, and an answer joins its question."""
    grouped: list[Node] = []
    label = None
    for before, item in zip([None, *items], items, strict=False):
        if before and not before.children and labels.answers(item.text, before.text):
            before.text, before.children = f"{before.text} {item.text}", item.children
        elif item.children or labels.ends_with_colon(item.text):
            label = None if item.children else item
            grouped.append(item)
        else:
            (label.children if label else grouped).append(item)
    return grouped


def _text(block: SyntaxTreeNode) -> str:
    return unwrapped(block.children[0].content)
