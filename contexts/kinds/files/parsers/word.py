"""DOCX as plain Markdown: headings, lists and tables, with the text boxes and headers that résumés are built from."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from lxml.etree import ErrorTypes, XMLSyntaxError

from contexts.kinds.files.parsers import OFFICE_CONTAINER, Outcome, Parsed
from contexts.kinds.files.parsers.child import run

_PARAGRAPH, _TABLE, _ROW, _CELL, _TEXT, _BOX = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:t", "w:txbxContent"))
_LINK, _VALUE = qn("w:hyperlink"), qn("w:val")
_SIGNS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# Tracked deletions, tab stops, and the second copy of each text box that Word saves for older programs.
_UNSEEN = {
    *map(qn, ("w:del", "w:moveFrom", "w:pPr")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_HIDDEN = f"{qn('w:rPr')}/{qn('w:vanish')}"
_HEADING = re.compile(r"heading ([1-6])|title", re.IGNORECASE)


def parse(data: bytes, most: int) -> Parsed:
    if data.startswith(OFFICE_CONTAINER):
        return Outcome.ENCRYPTED, ""
    try:
        document = docx.Document(io.BytesIO(data))
    except XMLSyntaxError as error:
        if error.code == ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError from error
        raise
    styles = {style.style_id: style.name or "" for style in document.styles}
    margins_above = _related(document, styles, RELATIONSHIP_TYPE.HEADER)
    body = _Reader(document.part, styles).blocks(document.element.body)
    margins_below = _related(
        document, styles, RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES, RELATIONSHIP_TYPE.FOOTER
    )
    text = "\n\n".join([*margins_above, *body, *margins_below])
    if not text and any(link.reltype == RELATIONSHIP_TYPE.IMAGE for link in document.part.rels.values()):
        return Outcome.SCANNED, ""
    return Outcome.READ, text


def _related(document: Any, styles: dict[str, str], *roles: str) -> list[str]:
    """The text of those parts, once each: every section repeats its header."""
    parts = [link.target_part for role in roles for link in document.part.rels.values() if link.reltype == role]
    return list(dict.fromkeys(block for part in parts for block in _Reader(part, styles).blocks(parse_xml(part.blob))))


def _nearest(element: Any, *tags: str) -> Iterator[Any]:
    """Descendants with one of the tags, through wrappers such as content controls, but not inside each other."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN and not _is_hidden(child):
            yield from _nearest(child, *tags)


def _is_hidden(run: Any) -> bool:
    mark = run.find(_HIDDEN)
    return mark is not None and mark.get(_VALUE) not in ("0", "false")


class _Reader:
    def __init__(self, part: Any, styles: dict[str, str]) -> None:
        self.links = {key: link.target_ref for key, link in part.rels.items() if link.is_external}
        self.styles = styles

    def blocks(self, container: Any) -> Iterator[str]:
        for block in _nearest(container, _PARAGRAPH, _TABLE):
            if block.tag == _TABLE:
                yield from self._table(block)
                continue
            if text := self._inline(block).strip():
                yield self._prefix(block) + text
            for box in _nearest(block, _BOX):
                yield from self.blocks(box)

    def _inline(self, element: Any) -> str:
        pieces = []
        for piece in _nearest(element, _TEXT, _LINK, _BOX, *_SIGNS):
            if piece.tag == _TEXT:
                pieces.append(piece.text or "")
            elif piece.tag == _LINK:
                label, target = self._inline(piece), self.links.get(piece.get(qn("r:id")), "")
                pieces.append(f"[{label}]({target})" if target and label not in target else label)
            else:
                pieces.append(_SIGNS.get(piece.tag, ""))
        return "".join(pieces)

    def _prefix(self, paragraph: Any) -> str:
        style = self.styles.get(paragraph.style, "")
        if heading := _HEADING.fullmatch(style):
            return "#" * int(heading[1] or 1) + " "
        is_numbered = paragraph.pPr is not None and paragraph.pPr.numPr is not None
        return "- " if is_numbered or style.lower().startswith(("list bullet", "list number")) else ""

    def _table(self, table: Any) -> Iterator[str]:
        rows = [[list(self.blocks(cell)) for cell in _nearest(row, _CELL)] for row in _nearest(table, _ROW)]
        rows = [row for row in rows if any(row)]
        # A table that only lays out the page reads better as the paragraphs in it.
        if len(rows) < 2 or any(len(cell) > 3 for row in rows for cell in row):
            yield from (block for row in rows for cell in row for block in cell)
            return
        lines = [[" ".join(" ".join(cell).split()).replace("|", "\\|") for cell in row] for row in rows]
        lines.insert(1, ["---"] * len(lines[0]))
        yield "\n".join(f"| {' | '.join(line)} |" for line in lines)


if __name__ == "__main__":
    run(parse)
