import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from contexts.kinds.files.parsers import Outcome, Parsed
from contexts.kinds.files.parsers.child import run
from contexts.kinds.files.parsers.layout import Span, in_reading_order

_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
# Fonts often map a glyph to a ligature or to the Kangxi radical that looks like 文, which no search would find.
_LOOKALIKES = re.compile("[\u2f00-\u2fd5\ufb00-\ufb06]")
# Unicode has no such mapping for the simplified radicals, nor for PDFium's marks for a hyphen that ends a line.
_STAND_INS = str.maketrans(
    "⺠⻄⻅⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳⻆\x02\ufffe",
    "民西见贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟角--",
)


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
        if _is_level(characters):
            text = "\n".join(in_reading_order(list(_lines(characters))))
        else:
            text = characters.get_text_range().replace("\r\n", "\n")
    # PDFium gives a character beyond the basic plane as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").translate(_STAND_INS)
    return _LOOKALIKES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text).strip()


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
        if character.isspace() or character == "\0":
            space += character
            continue
        span = Span(character, *characters.get_charbox(index, loose=True))
        # PDFium also ends a line at a superscript, after which the text goes on to the right.
        if line and (not line[-1].is_level_with(span) or ("\n" in space and span.right < line[-1].right)):
            yield line
            line = []
        if line and span.left - line[-1].right < span.height:
            line[-1].extend(span, joint=" " if space else "")
        else:
            line.append(span)
        space = ""
    if line:
        yield line


if __name__ == "__main__":
    run(parse)
