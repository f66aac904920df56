import io

import docx
import pytest

from contexts.kinds.files import formats
from contexts.kinds.files.parsers import OFFICE_CONTAINER, Outcome, pdf, word
from contexts.kinds.files.parsers.sandbox import Limits, parse_in_sandbox
from tests.contexts.kinds.files import samples
from tests.contexts.kinds.files.samples import drawn, pdf_of

LEFT = [f"Left column line {number} says a good deal here" for number in range(4)]
RIGHT = [f"Right column line {number} says even more here" for number in range(4)]


def limits(**changes):
    return Limits(**{"characters": 10_000, "seconds": 60, "memory_bytes": 512 * 2**20} | changes)


def pdf_lines(*lines):
    outcome, text = pdf.parse(pdf_of(drawn(*lines)), 10_000)
    assert outcome is Outcome.READ
    return [line for line in text.splitlines() if line]


def column(x, texts):
    return [(x, 680 - 14 * number, text) for number, text in enumerate(texts)]


def test_lines_drawn_in_any_order_are_read_from_the_top():
    lines = column(72, ["first", "second", "third", "fourth"])
    assert pdf_lines(lines[2], lines[0], lines[3], lines[1]) == ["first", "second", "third", "fourth"]


@pytest.mark.parametrize("row_by_row", [False, True])
def test_two_columns_are_read_one_after_the_other(row_by_row):
    left, right = column(72, LEFT), column(330, RIGHT)
    body = [line for row in zip(left, right, strict=True) for line in row] if row_by_row else left + right
    footer = (72, 60, "A footer that is drawn first, and runs across both of the columns on this page")
    assert pdf_lines(footer, (72, 720, "Title"), *body) == ["Title", *LEFT, *RIGHT, footer[2]]


def test_a_date_at_the_right_stays_with_its_job():
    jobs = ["Engineer at Example Ltd in Lisbon, back end", "Analyst at Sample Inc in Oslo, data", "Intern at Test AB"]
    rows = zip(column(72, jobs), column(500, ["2024", "2021", "2019"]), strict=True)
    assert pdf_lines(*(cell for row in rows for cell in row))[1] == f"{jobs[1]}  2021"


def test_a_page_on_its_side_is_read_as_drawn():
    sideways = pdf_of(b"0 1 -1 0 780 0 cm " + drawn(*column(72, ["the first line", "the second line"])))
    assert pdf.parse(sideways, 100) == (Outcome.READ, "the first line\nthe second line")


def test_chinese_in_a_pdf():
    assert pdf_lines(*column(72, ["张伟的简历", "我住在杭州西湖附近"])) == ["张伟的简历", "我住在杭州西湖附近"]


@pytest.mark.parametrize(
    ("data", "outcome"),
    [
        (pdf_of(samples.SCAN), Outcome.SCANNED),
        (pdf_of(drawn((72, 720, "Cover")), samples.SCAN), Outcome.PARTLY_SCANNED),
        (pdf_of(drawn((72, 720, "Cover")), b""), Outcome.READ),
        (samples.encrypted_pdf(), Outcome.ENCRYPTED),
        (samples.resume()[:60], Outcome.BROKEN),
    ],
    ids=["scanned", "partly scanned", "blank page", "encrypted", "broken"],
)
def test_a_pdf_says_what_is_wrong_with_it(data, outcome):
    assert pdf.parse(data, 10_000)[0] is outcome


def test_a_docx_keeps_its_headings_lists_tables_and_header_in_order():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "ada@example.com"
    document.add_heading("工作经历", 2)
    table = document.add_table(2, 3)
    for cell, text in zip(table._cells, ["Year", "Firm", "", "2021", "示例 | 公司", "Lead"], strict=True):
        cell.text = text
    table.cell(0, 1).merge(table.cell(0, 2))
    document.add_paragraph("Compilers", style="List Bullet")
    assert word.parse(samples.saved(document), 10_000) == (
        Outcome.READ,
        "ada@example.com\n\n## 工作经历\n\n"
        "| Year | Firm |\n| --- | --- |\n| 2021 | 示例 \\| 公司 | Lead |\n\n- Compilers",
    )


def test_a_docx_reads_as_word_shows_it():
    box = "<w:txbxContent><w:p><w:r><w:t>In a box</w:t></w:r></w:p></w:txbxContent>"
    body = f"""<w:sdt><w:sdtContent><w:p>
        <w:ins><w:r><w:t>Added</w:t></w:r></w:ins><w:del><w:r><w:t>Struck</w:t></w:r></w:del>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>Hidden</w:t></w:r>
        <w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>
        </w:p></w:sdtContent></w:sdt>"""
    assert word.parse(samples.word_with_body(body.encode()), 10_000) == (Outcome.READ, "Added\n\nIn a box")


def test_a_docx_of_pictures_is_scanned_and_a_locked_one_encrypted():
    document = docx.Document()
    document.add_picture(io.BytesIO(samples.picture()))
    assert word.parse(samples.saved(document), 100)[0] is Outcome.SCANNED
    assert word.parse(OFFICE_CONTAINER + b"\0" * 600, 100)[0] is Outcome.ENCRYPTED


def test_text_past_the_limit_is_cut_and_says_so():
    data = "我住在杭州，\r\n西湖附近。".encode("gb18030")
    assert parse_in_sandbox(data, formats.TEXT, limits(characters=9)) == (Outcome.TRUNCATED, "我住在杭州，\n西湖")


def test_a_docx_cut_short_is_broken():
    assert parse_in_sandbox(samples.word("Hello")[:-200], formats.DOCX, limits()) == (Outcome.BROKEN, "")


def test_bombs_stop_at_the_memory_limit_under_which_real_files_are_read():
    small = limits(memory_bytes=200 * 2**20)
    assert parse_in_sandbox(samples.resume(), formats.PDF, small)[0] is Outcome.READ
    assert parse_in_sandbox(samples.pdf_bomb(250), formats.PDF, small) == (Outcome.TOO_COMPLEX, "")
    assert parse_in_sandbox(samples.word("Hello"), formats.DOCX, small) == (Outcome.READ, "Hello")
    assert parse_in_sandbox(samples.word_with_body(b"<w:p/>" * 3_000_000), formats.DOCX, small) == (
        Outcome.TOO_COMPLEX,
        "",
    )


def test_a_parser_is_stopped_when_its_time_is_up():
    assert parse_in_sandbox(samples.resume(), formats.PDF, limits(seconds=0.001)) == (Outcome.TOO_COMPLEX, "")
