import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from contexts.files.parsing import Outcome, Parsed
from contexts.files.parsing.layout import Span, in_reading_order

_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
# Fonts often map a glyph to a ligature or to the Kangxi radical that looks like 文, which no search would find.
_LOOKALIKES = re.compile("[\u2f00-\u2fd5\ufb00-\ufb06]")
# The simplified radicals that stand in for everyday characters have no such mapping in Unicode.
_RADICALS = str.maketrans(
    "⺠⻄⻅⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳⻆",
    "民西见贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟角",
)
# PDFium's marks for a hyphen at the end of a line.
_HYPHENS = "\x02\ufffe"


def parse(data: bytes, most: int) -> Parsed:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        return Outcome.ENCRYPTED if error.err_code in _LOCKED else Outcome.BROKEN, ""
    pages, length, has_scans = [], 0, False
    for page in document:
        with closing(page):
            if text := _text_of(page):
                pages.append(text)
            else:
                has_scans = has_scans or next(page.get_objects(), None) is not None
        length += len(text)
        if length > most:
            break
    if not has_scans:
        return Outcome.READ, "\n\n".join(pages)
    return Outcome.PARTLY_SCANNED if pages else Outcome.SCANNED, "\n\n".join(pages)


def _text_of(page: pdfium.PdfPage) -> str:
    with closing(page.get_textpage()) as characters:
        lines = list(_lines(characters))
        is_upright = not page.get_rotation() and _is_level(characters)
    text = "\n".join(in_reading_order(lines) if is_upright else (" ".join(s.text for s in line) for line in lines))
    # PDFium gives a character beyond the basic plane as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return _LOOKALIKES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text).translate(_RADICALS).strip()


def _is_level(characters: pdfium.PdfTextPage) -> bool:
    count = characters.count_chars()
    angles = [raw.FPDFText_GetCharAngle(characters, index) for index in range(0, count, count // 20 + 1)]
    return sum(abs(angle) < 0.05 for angle in angles) * 2 >= len(angles)


def _lines(characters: pdfium.PdfTextPage) -> Iterator[list[Span]]:
    """Lines in the order that they are drawn, each cut wherever it has a gap wider than a word's."""
    line: list[Span] = []
    space = ""
    for index in range(characters.count_chars()):
        character = chr(raw.FPDFText_GetUnicode(characters, index))
        if character.isspace():
            space = " "
        elif character in _HYPHENS or character >= " ":
            shown = "-" if character in _HYPHENS else character
            span = Span(shown, *characters.get_charbox(index, loose=True))
            if line and not line[-1].is_level_with(span):
                yield line
                line = []
            if line and span.left - line[-1].right < span.height:
                line[-1].extend(span, joint=space)
            else:
                line.append(span)
            space = ""
        if character == "\n" and line:
            yield line
            line = []
    if line:
        yield line
