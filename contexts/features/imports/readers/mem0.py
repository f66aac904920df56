"""mem0, and OpenMemory, which is built on it: lists of short memories."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from accounts.errors import Invalid
from contexts.features.imports import jsonfiles
from contexts.features.imports.archive import Entry
from contexts.features.imports.dates import date_or_text, read_date
from contexts.features.imports.jsonfiles import as_text
from contexts.features.imports.plan import Collection, PlanItem, Skipped, guarded, one_line
from contexts.features.imports.samples import Sample


def recognises(sample: Sample) -> bool:
    return "memory" in sample.keys and bool(sample.keys & {"id", "results", "created_at", "user_id"})


def recognises_openmemory(sample: Sample) -> bool:
    return {"memories", "content"} <= sample.keys or {"content", "state", "created_at"} <= sample.keys


def read(entries: list[Entry]) -> Iterator[PlanItem]:
    for entry in entries:
        records = jsonfiles.records(entry, "results", "memories")
        yield from guarded(entry.path, (found if isinstance(found, Skipped) else _memory(*found) for found in records))


def _memory(origin: str, record: dict[str, Any]) -> PlanItem:
    if "memory" in record:
        text, collection = as_text(record["memory"]), Collection("profile", "mem0-memories", _("Memories from mem0"))
    else:
        text = as_text(record.get("content"))
        collection = Collection("profile", "openmemory-memories", _("Memories from OpenMemory"))
    if (state := one_line(as_text(record.get("state"))).lower()) not in ("", "active"):
        return Skipped(
            origin, _("Its state is “%(state)s”. Only active memories are imported.") % {"state": state[:40]}
        )
    expiry = date_or_text(record.get("expiration_date"))
    try:
        valid_until = read_date(one_line(expiry)) if expiry else None
    except Invalid as refusal:
        return Skipped(origin, refusal.message)
    return collection.memory(origin, text, noted=date_or_text(record.get("created_at")), valid_until=valid_until)
