"""One pass over a page's body that tells, for each line, what is code, comment or heading."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_FENCE = re.compile(r"[ \t]*+(?:[-*+] +|\d{1,9}[.)] +)?(`{3,}+(?!.*`)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t\u3000](.*))?")
_INLINE = re.compile(r"\\(?:<!--|%%|`)|<!--|%%|`+")
_CLOSERS = {"<!--": "-->", "%%": "%%"}

Span = tuple[int, int]


class Part(Enum):
    PROSE = "prose"
    FACTS = "Facts"
    PAST = "Past facts"
    TIMELINE = "Timeline"


_PARTS = {
    "facts": Part.FACTS,
    "事实": Part.FACTS,
    "past facts": Part.PAST,
    "过去的事实": Part.PAST,
    "timeline": Part.TIMELINE,
    "时间线": Part.TIMELINE,
}


@dataclass(slots=True)
class Line:
    text: str
    ending: str
    visible: str
    part: Part = Part.PROSE
    heading: tuple[int, str] | None = None
    is_fenced: bool = False
    starts_hidden: bool = False
    closer: str = ""  # what would end the fence or comment that is still open after this line
    comments: tuple[Span, ...] = ()
    code: tuple[Span, ...] = ()

    @property
    def raw(self) -> str:
        return self.text + self.ending

    @property
    def hidden(self) -> str:
        return "".join(self.text[start:end] for start, end in self.comments)

    @property
    def is_plain(self) -> bool:
        """Whether a fact or a timeline entry could stand here."""
        return not (self.is_fenced or self.starts_hidden or self.heading)

    @property
    def is_only_comment(self) -> bool:
        return bool(self.comments) and not self.visible.strip()

    def rewritten(self, visible: str) -> str:
        """The line with other text. Its comments stay, because removing a comment's opener would expose the rest."""
        if not self.comments:
            return visible + self.ending if visible else ""
        return f"{visible} {self.hidden}{self.ending}" if visible else self.hidden + self.ending

    def without_text(self) -> str:
        return self.raw if self.is_only_comment else self.rewritten("")


def split_lines(text: str) -> list[str]:
    """Lines with their endings. `str.splitlines` also breaks where Markdown does not."""
    return _LINE.findall(text)


def newline_of(text: str) -> str:
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"


def scan(body: str, part: Part = Part.PROSE) -> list[Line]:
    lines = []
    fence = comment_closer = ""
    for raw in split_lines(body):
        text = raw.rstrip("\r\n")
        line = Line(text, raw[len(text) :], text, starts_hidden=bool(comment_closer))
        if fence:
            line.is_fenced = True
            if (mark := text.strip()).startswith(fence) and not mark.strip(fence[0]):
                fence = ""
        elif not comment_closer and (opening := _FENCE.match(text)):
            line.is_fenced, fence = True, opening[1]
        else:
            if comment_closer or "`" in text or "%%" in text or "<!--" in text:
                comment_closer = _scan_inline(line, comment_closer)
            if "#" in text and not line.starts_hidden:
                line.heading = _read_heading(line.visible)
                part = _part_after(line.heading, part)
        line.part, line.closer = part, fence or comment_closer
        lines.append(line)
    return lines


def escape(value: str) -> str:
    """Keep a value such as `%%time` from opening a comment that would hide the rest of the page."""
    return re.sub(r"<!--|%%", r"\\\g<0>", value)


def unescape(value: str) -> str:
    return re.sub(r"\\(<!--|%%)", r"\1", value) if "\\" in value else value


def insert(lines: list[Line], index: int, block: str, *, newline: str) -> str:
    """The body with `block` before line `index`, or after the fence or comment that is open there."""
    while 0 < index < len(lines) and lines[index - 1].closer:
        index += 1
    before = "".join(line.raw for line in lines[:index])
    if index and not lines[index - 1].ending:
        before += newline
    if index and lines[index - 1].closer:
        before += lines[index - 1].closer + newline
    return before + block + "".join(line.raw for line in lines[index:])


def _scan_inline(line: Line, closer: str) -> str:
    """Record the line's comments and code spans. Returns the closer of a comment left open."""
    text = line.text
    backticks: dict[int, list[int]] = defaultdict(list)
    for run in re.finditer("`+", text):
        backticks[len(run[0])].append(run.end())
    comments, code = [], []
    start = position = 0
    while True:
        if closer:
            end = text.find(closer, position)
            position = len(text) if end < 0 else end + len(closer)
            comments.append((start, position))
            if end < 0:
                break
            closer = ""
        if not (token := _INLINE.search(text, position)):
            break
        start, position = token.span()
        closer = _CLOSERS.get(token[0], "")
        if token[0][0] == "`":
            ends = backticks[len(token[0])]
            if (following := bisect_right(ends, position)) < len(ends):
                position = ends[following]
                code.append((start, position))
    line.comments, line.code = tuple(comments), tuple(code)
    edges = [0, *(edge for span in comments for edge in span), len(text)]
    line.visible = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return closer


def _read_heading(visible: str) -> tuple[int, str] | None:
    if not (found := _HEADING.fullmatch(visible)):
        return None
    title = (found[2] or "").strip()
    if (bare := title.rstrip("#")).endswith(" "):
        title = bare.rstrip()
    return len(found[1]), title


def _part_after(heading: tuple[int, str] | None, current: Part) -> Part:
    if heading is None or heading[0] > 2:
        return current
    level, title = heading
    return _PARTS.get(title.lower().rstrip(":："), Part.PROSE) if level == 2 else Part.PROSE
