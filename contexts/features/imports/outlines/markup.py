"""Rewrites lists as people and assistants type them into regular Markdown, so that the parser sees their structure."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from contexts.features.imports.outlines import labels
from contexts.features.imports.outlines.item_dates import starts_with_date

# The bullet given to lines such as “Name: Mara”. A different bullet makes them a list of their own.
FIELD_BULLET = "+"

_DEEPEST = 16
_SPACES = str.maketrans({"\xa0": " ", "\u202f": " ", "\u3000": "  ", "\u200b": ""})
_BULLET = re.compile(r"(?:[-*+–—](?:\s++|$)|[-－](?=[\u3400-\u9fff])|[•·●■]\s*+|(?P<inner>[◦○▪‣])\s*+)")
_NUMBER = re.compile(
    r"(?:\d{1,3}(?:[.)]\s++|[、．）]\s*+|\.(?=[\u3400-\u9fff]))|[(（]\d{1,3}[)）]\s*+|[①-⑳]\s*+|\(?[a-z]\)\s++)"
)
_BOLD_OPENING = re.compile(r"\*\*[A-Z\u3400-\u9fff][^*]{0,60}+\*\*\s*+(?P<dash>[-–—]++\s*+)?[^\s:：]")
_QUOTE_MARKS = re.compile(r"^(?: ?> ?)+")
_FENCE = re.compile(r"(?:`{3,}+|~{3,}+)\s*+([^`]*+)")
_TEXT_FENCES = ("", "text", "txt", "plain", "plaintext", "markdown", "md")
# The title bar of a block of code, which is copied along with it.
_CODE_BAR = re.compile(rf"^(?:(?:{'|'.join(_TEXT_FENCES)})\n)?(?:Copy code|CopyEdit|复制代码)$", re.MULTILINE)
_TICK_MARKS = tuple("✅☑☒☐⬜❌")
_DASHED_LABEL = re.compile(r"[A-Z]\w*+(?: \w++){0,2} [-–—] \S.{0,100}$")
_RULE = re.compile(r"(?:[-=*_] ?){3,}+")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|: ]++")
_UNFINISHED = re.compile(
    r"(?:[,，、;；(（]|\b(?:and|or|but|to|in|at|of|for|with|by|on|from|the|an?|except|not|is)|但是?|和|或者?|除了)$"
)


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    # A table's row as it was written. `text` is then a stand-in of one cell, because the parser drops the cells that
    # the header has no column for.
    row: str = ""


def as_markdown(text: str) -> list[Line]:
    """Each line keeps the number that it had in `text`."""
    lines = list(_with_tables(_without_text_fences(text.translate(_SPACES))))
    return list(_Rewriter(_without_gaps_in_tables(lines)).rewrite())


def _without_text_fences(text: str) -> Iterator[Line]:
    """Assistants often put the whole list in a block of code. A block of real code becomes one line of prose."""
    text = _CODE_BAR.sub(lambda bar: "\n" * bar[0].count("\n"), text)
    code: list[Line] | None = None
    for number, line in enumerate(text.split("\n"), 1):
        fence = _FENCE.fullmatch(line.strip())
        if code is not None and not fence:
            code.append(Line(number, line.strip()))
        elif code is not None:
            yield from _as_prose(code)
            code = None
        elif fence and fence[1].lower() not in _TEXT_FENCES:
            code = [Line(number, fence[1])]
        else:
            yield Line(number, "" if fence else _QUOTE_MARKS.sub("", line))
    yield from _as_prose(code) if code else ()


def _with_tables(lines: Iterable[Line]) -> Iterator[Line]:
    """A table that is copied from a chat or a spreadsheet has tabs between its cells."""
    for has_cells, group in groupby(lines, key=lambda line: "\t" in line.text.strip() and line.text[0].isalnum()):
        header, *rows = group
        if has_cells and rows and header.text[0].isalpha():
            for line in (header, Line(header.number, "\t".join("-" * len(header.text.split("\t")))), *rows):
                yield Line(line.number, "| " + line.text.replace("|", "\\|").replace("\t", " | ") + " |")
        else:
            yield from (Line(line.number, line.text.expandtabs(4)) for line in (header, *rows))


def _without_gaps_in_tables(lines: list[Line]) -> list[Line]:
    """Markdown ends a table at a blank line, but only a new header does."""
    filled = [(index, text) for index, line in enumerate(lines) if (text := line.text.strip())]
    gaps: set[int] = set()
    for (start, above), (end, row), (_index, below) in zip(filled, filled[1:], [*filled[2:], (0, "")], strict=False):
        if above[0] == row[0] == "|" and not _TABLE_RULE.fullmatch(below):
            gaps.update(range(start + 1, end))
    return [line for index, line in enumerate(lines) if index not in gaps]


def _as_prose(code: list[Line]) -> list[Line]:
    number = code[0].number
    return [Line(number, ""), Line(number, f"`{' '.join(line.text for line in code)}`"), Line(number, "")]


class _Rewriter:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.texts = [line.text.strip() for line in lines]
        # The indentation of each list item that is still open, outermost first.
        self.indents: list[int] = []
        self.marker = ""
        self.in_table = False
        self.table_indent = ""
        # Copying from a chat drops the marks, and leaves each heading as a few bare words.
        self.has_bare_headings = False
        # An assistant's settings show one memory a line, with no bullets.
        memories = sum(labels.is_worded_as_memory(text) or bool(_DASHED_LABEL.match(text)) for text in self.texts)
        self.is_one_a_line = memories > 1 and 2 * memories >= sum(map(bool, self.texts))

    def rewrite(self) -> Iterator[Line]:
        for index, line in enumerate(self.lines):
            for text in self._rewritten(index):
                yield Line(line.number, text, row=self.texts[index] if self.in_table else "")

    def _rewritten(self, index: int) -> list[str]:
        line, text = self.lines[index].text, self.texts[index]
        after = self._text_at(index + 1)
        indent = len(line) - len(line.lstrip())
        was_in_table = self.in_table
        self.in_table = "|" in text and (
            was_in_table or bool(_TABLE_RULE.fullmatch(after) and not _TABLE_RULE.fullmatch(text))
        )
        if self.in_table:
            self.table_indent = self.table_indent if was_in_table else self._inside(indent)
            stand_in = self.table_indent + ("|-|" if _TABLE_RULE.fullmatch(text) else "|x|")
            return [stand_in] if was_in_table else ["", stand_in]
        return ([""] if was_in_table else []) + self._outside_a_table(index, indent)

    def _outside_a_table(self, index: int, indent: int) -> list[str]:
        before, text, after = map(self._text_at, (index - 1, index, index + 1))
        if not text or _RULE.fullmatch(text):
            return [text]
        if bullet := _BULLET.match(text):
            return [self._item("-", text[bullet.end() :], indent + 2 * bool(bullet["inner"]))]
        if number := _NUMBER.match(text):
            return [self._item("1.", text[number.end() :], indent)]
        if starts_with_date(text):
            return [self._item("-", text, indent)]
        if before and _UNFINISHED.search(before[-20:]) and not text.startswith(("#", "**")):
            return [self._inside(indent, closes=False) + text]
        # After a bullet, a line in lower case is that bullet wrapped, even if it has a colon.
        may_be_wrapped = before and self.marker != FIELD_BULLET and not (before[0] == "#" or _RULE.fullmatch(before))
        if labels.split_field(text if may_be_wrapped else text[0].upper() + text[1:]):
            return [self._item(FIELD_BULLET, text, indent)]
        following = after or self._text_at(index + 2)
        if self._is_labelled_in_bold(text, before, following):
            return [self._item(FIELD_BULLET, text, indent)]
        if self._stands_alone(text, before, after):
            return ["", self._inside(indent) + text, *([] if _RULE.fullmatch(after) else [""])]
        if not indent and self._lacks_only_a_bullet(text, before, following):
            return [self._item("-", text, indent)]
        return [self._inside(indent, closes=not before) + text]

    def _lacks_only_a_bullet(self, text: str, before: str, following: str) -> bool:
        """Above a list, such a line may head it."""
        if _BULLET.match(following) or _NUMBER.match(following) or _RULE.fullmatch(following):
            return False
        if self.is_one_a_line:
            return not text[0].islower()
        return text.startswith(_TICK_MARKS) or (labels.is_worded_as_memory(text) and starts_with_date(before))

    def _is_labelled_in_bold(self, text: str, before: str, after: str) -> bool:
        """As in “**Job** - Pilot”. Among labelled lines, the bold opening is enough. Above a list, it may head it."""
        bold = _BOLD_OPENING.match(text)
        if not bold or labels.is_marked(text) or labels.is_remark(text) or _BULLET.match(after) or _NUMBER.match(after):
            return False
        return bool(bold["dash"] or (before and self.marker == FIELD_BULLET))

    def _stands_alone(self, text: str, before: str, after: str) -> bool:
        """Markdown would join this line to the item above it, as if it were wrapped."""
        if labels.is_bare_heading(text) and (_BULLET.match(after) or _NUMBER.match(after) or starts_with_date(after)):
            self.has_bare_headings = self.has_bare_headings or not before or not self.indents
            if self.has_bare_headings:
                return True
        return text.startswith("#") or labels.is_marked(text) or labels.is_remark(text)

    def _item(self, marker: str, text: str, indent: int) -> str:
        self.marker = marker
        return f"{self._inside(indent, opens=True)}{marker:<4}{text}"

    def _inside(self, indent: int, *, closes: bool = True, opens: bool = False) -> str:
        """Four spaces for each open item that is indented less than this line."""
        outer = [other for other in self.indents if other < indent - 1][:_DEEPEST]
        if closes:
            self.indents = [*outer, indent] if opens else outer
        return "    " * len(outer)

    def _text_at(self, index: int) -> str:
        return self.texts[index] if 0 <= index < len(self.texts) else ""
