"""The MCP reference memory server's graph: a page an entity, with its observations and relations as facts."""

import re
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from contexts import grammar
from contexts.features.imports import jsonfiles
from contexts.features.imports.archive import Entry
from contexts.features.imports.jsonfiles import as_list, as_text
from contexts.features.imports.plan import Collection, PlanItem, Skipped, guarded, one_line
from contexts.features.imports.samples import Sample
from contexts.kinds.pages.deduplication import THE_OWNER

# The name that the server's suggested prompt gives the person.
_DEFAULT_USER = re.compile(r"\bdefault[_ -]?user\b", re.IGNORECASE)
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])")


def recognises(sample: Sample) -> bool:
    return bool(sample.keys & {"entityType", "relationType"}) or {"name", "observations"} <= sample.keys


def read(entries: list[Entry]) -> Iterator[PlanItem]:
    for entry in entries:
        yield from guarded(entry.path, _read_file(entry))


def _read_file(entry: Entry) -> Iterator[PlanItem]:
    records = list(jsonfiles.records(entry, "entities", "relations"))
    types = {_text(found[1], "name"): _text(found[1], "entityType") for found in records if isinstance(found, tuple)}
    for record in records:
        yield from [record] if isinstance(record, Skipped) else _facts(*record, types=types)


def _facts(origin: str, record: dict[str, Any], *, types: dict[str, str]) -> Iterator[PlanItem]:
    subject, relation, target, name = (_text(record, key) for key in ("from", "relationType", "to", "name"))
    if subject and relation and target:
        words = _WORD_BREAK.sub(" ", relation).lower()
        statement = f"{words.capitalize()} {target}" if _is_owner(subject) else f"{subject} {words} {target}"
        yield _fact(origin, statement, about=subject, types=types)
    elif not name:
        yield Skipped(origin, _("It is neither an entity with a name nor a whole relation."))
    elif not (observations := as_list(record.get("observations"))):
        yield Skipped(origin, _("“%(name)s” has no observations.") % {"name": name})
    else:
        yield from (_fact(origin, as_text(observation), about=name, types=types) for observation in observations)


def _fact(origin: str, statement: str, *, about: str, types: dict[str, str]) -> PlanItem:
    statement = _DEFAULT_USER.sub(_("the user"), statement)
    if _is_owner(about):
        page = Collection("profile", "graph-memories", _("Memories from the memory server"))
        return page.undated_memory(origin, statement)
    entity_type = types.get(about, "")
    page = Collection("notes", grammar.derive_slug(about), f"{about} ({entity_type})" if entity_type else about)
    return page.undated_memory(origin, statement, entity=about, headings=[entity_type, about])


def _is_owner(name: str) -> bool:
    return bool(_DEFAULT_USER.fullmatch(name)) or name.casefold() in THE_OWNER - {""}


def _text(record: dict[str, Any], key: str) -> str:
    return one_line(as_text(record.get(key)))[:200]
