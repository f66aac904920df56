"""LinkedIn's archive of CSV files, as it was downloaded or as a spreadsheet saved it again."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from django.utils.translation import gettext as _

from contexts.features.imports.archive import Entry
from contexts.features.imports.plan import PlanItem, Skipped, guarded
from contexts.features.imports.readers.resume import Period, Resume, left_out
from contexts.features.imports.samples import Sample, read_text

_MOST_BYTES = 4 * 2**20
_TITLE_ROWS = 15
# The columns that mark each table, in the order to try them.
_TABLES = {
    "connections": {"connectedon"},
    "messages": {"conversationid"},
    "profile": {"firstname", "lastname", "headline"},
    "positions": {"companyname", "title"},
    "education": {"schoolname"},
    "languages": {"name", "proficiency"},
    "certifications": {"name", "authority"},
    "projects": {"title", "url", "startedon"},
}


@dataclass(frozen=True)
class _Header:
    table: str
    line: int
    delimiter: str
    columns: list[str]


def recognises(sample: Sample) -> bool:
    is_table = sample.entry.suffix in (".csv", ".tsv")
    header = _find_header(sample) if is_table or sample.is_alone else None
    return header is not None and (is_table or (len(header.columns) > 1 and sample.entry.suffix in ("", ".txt")))


def read(entries: list[Entry]) -> Iterator[PlanItem]:
    resume = Resume("LinkedIn")
    for entry in entries:
        yield from guarded(entry.path, _read_table(entry, resume))
    yield from resume.items(slug="linkedin")


def _read_table(entry: Entry, resume: Resume) -> Iterator[Skipped]:
    header = _find_header(Sample(entry, is_alone=True))
    if header is None or header.table in ("connections", "messages"):
        yield Skipped(entry.path, _("It holds other people’s data, so it is not imported."))
        return
    text = read_text(entry, limit=_MOST_BYTES).split("\n", header.line)[header.line :]
    rows = csv.reader(io.StringIO("".join(text)), delimiter=header.delimiter, skipinitialspace=True, strict=True)
    is_empty = True
    while True:
        origin = _("%(path)s, line %(number)d") % {"path": entry.path, "number": header.line + rows.line_num + 1}
        try:
            cells = [cell.strip() for cell in next(rows)]
        except StopIteration:
            break
        except csv.Error:
            yield Skipped(origin, _("A quotation mark is out of place here. Correct it, or download the file again."))
            continue
        is_empty = is_empty and not any(cells)
        if any(cells[len(header.columns) :]):
            yield Skipped(origin, _("This row has more cells than the header. Put quotes around text with a comma."))
        elif any(cells) and cells != ["```"] and _columns(cells)[: len(header.columns)] != header.columns:
            row = defaultdict(str, zip(header.columns, cells, strict=False))
            _add_row(resume, header.table, row, origin)
            if row["address"] or row["birthdate"] or row["zipcode"]:
                yield left_out(entry.path)
    if is_empty:
        yield Skipped(entry.path, _("It has a header, and no rows."))


def _add_row(resume: Resume, table: str, row: dict[str, str], origin: str) -> None:
    def period(what: str, where: str, *paragraphs: str) -> Period:
        return Period(
            origin=origin,
            what=row[what],
            where=row[where],
            start=row["startedon"] or row["startdate"],
            end=row["finishedon"] or row["enddate"],
            paragraphs=tuple(row[column] for column in paragraphs),
            is_moment=table == "certifications",
        )

    match table:
        case "profile":
            resume.name = _full_name(row["firstname"], row["lastname"])
            resume.headline, resume.summary, resume.home = row["headline"], row["summary"], row["geolocation"]
            resume.details = [row["industry"], row["websites"].strip("[]")]
        case "positions":
            resume.jobs.append(period("title", "companyname", "location", "description"))
        case "education":
            school = period("degreename", "schoolname", "notes", "activities")
            resume.periods.setdefault(_("Education"), []).append(school)
        case "certifications":
            resume.periods.setdefault(_("Certificates"), []).append(period("name", "authority", "url"))
        case "projects":
            resume.periods.setdefault(_("Projects"), []).append(period("title", "companyname", "description", "url"))
        case "languages":
            language = " · ".join(filter(None, (row["name"], row["proficiency"])))
            resume.lists.setdefault(_("Languages"), []).append(language)
        case "skills":
            resume.lists.setdefault(_("Skills"), []).append(row["name"])


def _full_name(first: str, last: str) -> str:
    return last + first if re.fullmatch(r"[\u3400-\u9fff]+", last + first) else f"{first} {last}".strip()


def _find_header(sample: Sample) -> _Header | None:
    for number, line in enumerate(islice(io.StringIO(sample.head), _TITLE_ROWS), 1):
        for delimiter in sorted(",;\t|", key=line.count, reverse=True):
            columns = _columns(line.split(delimiter))
            named = set(filter(None, columns))
            table = next((name for name, marks in _TABLES.items() if marks <= named), None)
            # One column called “Name” says little, so here the file's name counts too.
            if table or named == {"name"} or ("name" in named and "skill" in sample.entry.name.lower()):
                return _Header(table or "skills", number, delimiter, columns)
    return None


def _columns(cells: list[str]) -> list[str]:
    return [re.sub(r"[\W_]", "", cell).lower() for cell in cells]
