"""JSON Resume. Every section is optional, and a field or section that we do not know is kept as text."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from contexts.features.imports import jsonfiles
from contexts.features.imports.archive import Entry
from contexts.features.imports.jsonfiles import as_list, as_object, as_text
from contexts.features.imports.plan import PlanItem, Skipped, guarded
from contexts.features.imports.readers.resume import Period, Resume, left_out
from contexts.features.imports.samples import Sample

# A section, and a field that tells it from another program's key of the same name.
_SIGNS = {
    "work": {"position", "company", "startDate", "name"},
    "education": {"institution", "studyType"},
    "projects": {"startDate", "highlights", "description"},
    "skills": {"name"},
    "languages": {"language", "fluency"},
    "volunteer": {"organization"},
    "awards": {"awarder"},
    "certificates": {"issuer"},
    "publications": {"publisher"},
}
_WHAT = ("position", "title", "studyType", "area")
_WHERE = ("name", "company", "organization", "institution", "entity", "awarder", "issuer", "publisher")
_PROSE = ("summary", "description")
_WITHHELD = ("address", "postalCode", "birthDate", "birthdate", "birthday", "dateOfBirth")


def recognises(sample: Sample) -> bool:
    return "basics" in sample.keys or any(name in sample.keys and sample.keys & keys for name, keys in _SIGNS.items())


def read(entries: list[Entry]) -> Iterator[PlanItem]:
    for entry in entries:
        yield from guarded(entry.path, _read_file(entry))


def _read_file(entry: Entry) -> Iterator[PlanItem]:
    for data in map(as_object, as_list(jsonfiles.load(entry))):
        if not data.keys() & {"basics", *_SIGNS}:
            yield Skipped(entry.path, _("This JSON holds no memories and no résumé in a form that we know."))
            continue
        resume = Resume(entry.path)
        if _read_basics(resume, as_object(data.get("basics"))):
            yield left_out(entry.path)
        for section in [*_SIGNS, *sorted(data.keys() - {*_SIGNS, "basics", "meta", "$schema"})]:
            _read_section(resume, section, as_list(data.get(section)))
        yield from resume.items(slug="resume")


def _read_basics(resume: Resume, basics: dict[str, Any]) -> bool:
    """Returns whether anything was withheld."""
    place = basics.pop("location", None)
    location = place if isinstance(place, dict) else {"city": place}
    withheld = [fields.pop(key, None) for fields in (basics, location) for key in _WITHHELD]
    resume.name, resume.headline, resume.summary = (_take(basics, key) for key in ("name", "label", "summary"))
    resume.home = _take(location, "city", "region", "countryCode")
    resume.details = [_flat(profile) for profile in as_list(basics.pop("profiles", None))] + _labelled(basics)
    return any(withheld)


def _read_section(resume: Resume, section: str, values: list[Any]) -> None:
    dated = {
        "work": _("Work"),
        "education": _("Education"),
        "projects": _("Projects"),
        "volunteer": _("Volunteering"),
        "awards": _("Awards"),
        "certificates": _("Certificates"),
        "publications": _("Publications"),
    }
    if section not in dated:
        known = {"skills": _("Skills"), "languages": _("Languages"), "interests": _("Interests")}
        resume.lists[known.get(section, section.capitalize())] = [_flat(value) for value in values]
        return
    periods = resume.jobs if section == "work" else resume.periods.setdefault(dated[section], [])
    for number, value in enumerate(values, 1):
        if _flat(value):
            fields = value if isinstance(value, dict) else {"name": _flat(value)}
            periods.append(_period(f"{resume.origin} › {section} {number}", fields))


def _period(origin: str, fields: dict[str, Any]) -> Period:
    moment = _take(fields, "date") or _take(fields, "releaseDate")
    what, where = _take(fields, *_WHAT), _take(fields, *_WHERE)
    start, end = _take(fields, "startDate") or moment, _take(fields, "endDate")
    prose = [_take(fields, key) for key in _PROSE]
    points = [_flat(point) for point in as_list(fields.pop("highlights", None))] + _labelled(fields)
    bullets = "\n".join(f"- {point}" for point in points if point)
    return Period(
        origin=origin,
        what=what,
        where=where,
        start=start,
        end=end,
        paragraphs=(*prose, bullets),
        is_moment=bool(moment),
    )


def _take(fields: dict[str, Any], *keys: str) -> str:
    """Removes the fields, so that what is left at the end can be written out as it is."""
    return ", ".join(dict.fromkeys(filter(None, (_flat(fields.pop(key, None)) for key in keys))))


def _labelled(fields: dict[str, Any]) -> list[str]:
    return [f"{key}: {text}" for key, value in sorted(fields.items()) if (text := _flat(value))]


def _flat(value: Any, depth: int = 0) -> str:
    if depth > jsonfiles.DEEPEST:
        return "…"
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: (key not in ("name", "language", "network"), key == "keywords", key))
        return " · ".join(filter(None, (_flat(value[key], depth + 1) for key in keys)))
    if isinstance(value, list):
        return ", ".join(filter(None, (_flat(item, depth + 1) for item in value)))
    return as_text(value).strip()
