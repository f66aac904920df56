"""mem0, and OpenMemory, which is built on it: lists of short memories."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.errors import Invalid, PayloadTooLarge
from contexts.features.imports import jsonfiles
from contexts.features.imports.archive import Entry
from contexts.features.imports.dates import date_or_text, read_date, seconds_of
from contexts.features.imports.forget_requests import apply_forget_requests
from contexts.features.imports.jsonfiles import as_list, as_text
from contexts.features.imports.plan import Collection, PlanItem, PlannedFact, Skipped, guarded, one_line
from contexts.features.imports.samples import Sample


def recognises(sample: Sample) -> bool:
    return "memory" in sample.keys and bool(sample.keys & {"id", "results", "created_at", "user_id"})


def recognises_openmemory(sample: Sample) -> bool:
    return {"memories", "content"} <= sample.keys or {"content", "state", "created_at"} <= sample.keys


def read(entries: list[Entry]) -> Iterator[PlanItem]:
    records: list[tuple[str, dict[str, Any]]] = []
    for entry in entries:
        yield from guarded(entry.path, _collect(entry, records))
    user_ids = {_user_id(record) for _origin, record in records if _is_active(record)} - {""}
    by_user = defaultdict(list)
    for origin, record in records:
        by_user[_user_id(record)].append(_memory(origin, record, is_shared=len(user_ids) > 1))
    for items in by_user.values():
        times = [seconds_of(item.since) if isinstance(item, PlannedFact) else 0 for item in items]
        yield from apply_forget_requests(items, times=times)


def _collect(entry: Entry, records: list[tuple[str, dict[str, Any]]]) -> Iterator[Skipped]:
    for found in jsonfiles.records(entry, "results", "memories", "relations"):
        if isinstance(found, Skipped):
            yield found
        elif "relationship" in found[1]:
            words = " ".join(as_text(found[1].get(key)) for key in ("source", "relationship", "target", "destination"))
            reason = _("It is a relation that mem0 drew from the memories, not a memory: %(text)s")
            yield Skipped(found[0], reason % {"text": one_line(words)[:300]})
        elif len(records) >= settings.ONESELF_ACCOUNT_PASSAGES:
            raise PayloadTooLarge(_("It holds more memories than an account can."))
        else:
            records.append(found)


def _memory(origin: str, record: dict[str, Any], *, is_shared: bool) -> PlanItem:
    if "memory" in record:
        text, collection = as_text(record["memory"]), Collection("profile", "mem0-memories", _("Memories from mem0"))
    else:
        text = as_text(record.get("content"))
        collection = Collection("profile", "openmemory-memories", _("Memories from OpenMemory"))
    if not _is_active(record):
        reason = _("Its state is “%(state)s”. Only active memories are imported.")
        return Skipped(origin, reason % {"state": one_line(as_text(record.get("state"))).lower()[:40]})
    expiry = date_or_text(record.get("expiration_date"))
    try:
        valid_until = read_date(one_line(expiry)) if expiry else None
    except Invalid as refusal:
        return Skipped(origin, refusal.message)
    user_id = _user_id(record) if is_shared else ""
    return collection.memory(
        origin,
        text,
        entity=user_id,
        user_id=user_id,
        since=date_or_text(record.get("created_at")),
        valid_until=valid_until,
        headings=map(as_text, as_list(record.get("categories"))),
        doubt=_doubt(record, is_shared=is_shared),
    )


def _doubt(record: dict[str, Any], *, is_shared: bool) -> str:
    if record.get("role") == "assistant" or (record.get("agent_id") and not _user_id(record)):
        return _("It is an agent’s memory of itself, not a memory of you.")
    return _("The file does not say whose memory it is.") if is_shared and not _user_id(record) else ""


def _user_id(record: dict[str, Any]) -> str:
    """In a group chat, mem0 names the speaker in `actor_id`."""
    return one_line(as_text(record.get("user_id")) or as_text(record.get("actor_id")))[:200]


def _is_active(record: dict[str, Any]) -> bool:
    return one_line(as_text(record.get("state"))).lower() in ("", "active")
