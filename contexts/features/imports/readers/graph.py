"""The MCP reference memory server's graph: a page an entity, with its observations and relations as facts."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from contexts import grammar
from contexts.features.imports import jsonfiles
from contexts.features.imports.archive import Entry
from contexts.features.imports.jsonfiles import as_list, as_text
from contexts.features.imports.plan import Collection, PlanItem, Skipped, guarded, one_line
from contexts.features.imports.samples import Sample


def recognises(sample: Sample) -> bool:
    return bool(sample.keys & {"entityType", "relationType"}) or {"name", "observations"} <= sample.keys


def read(entries: list[Entry]) -> Iterator[PlanItem]:
    for entry in entries:
        yield from guarded(entry.path, _read_file(entry))


def _read_file(entry: Entry) -> Iterator[PlanItem]:
    for record in jsonfiles.records(entry, "entities", "relations"):
        yield from [record] if isinstance(record, Skipped) else _facts(*record)


def _facts(origin: str, record: dict[str, Any]) -> Iterator[PlanItem]:
    subject, relation, target, name, kind = (
        one_line(as_text(record.get(key)))[:200] for key in ("from", "relationType", "to", "name", "entityType")
    )
    if subject and relation and target:
        statement = f"{subject} {relation.replace('_', ' ')} {target}"
        yield _page_of(subject, subject).memory(origin, statement, entity=subject)
    elif not name:
        yield Skipped(origin, _("It is neither an entity with a name nor a whole relation."))
    elif not (observations := as_list(record.get("observations"))):
        yield Skipped(origin, _("“%(name)s” has no observations.") % {"name": name})
    else:
        page = _page_of(name, f"{name} ({kind})" if kind else name)
        yield from (page.memory(origin, as_text(observation), entity=name) for observation in observations)


def _page_of(name: str, title: str) -> Collection:
    return Collection("notes", grammar.derive_slug(name), title)
