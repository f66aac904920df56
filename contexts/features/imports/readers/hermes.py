"""Hermes Agent's memory: `USER.md` about the person and `MEMORY.md` of the agent's own notes. `§` parts the entries."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from contexts.features.imports.archive import Entry
from contexts.features.imports.forget_requests import apply_forget_requests
from contexts.features.imports.jsonfiles import MOST_BYTES
from contexts.features.imports.outlines.tree import unwrapped
from contexts.features.imports.plan import Collection, PlanItem, guarded
from contexts.features.imports.samples import Sample, read_text

_SEPARATOR = re.compile(r"^[^\S\n]*+§[^\S\n]*+$", re.MULTILINE)
_ABOUT_THE_USER, _AGENTS_NOTES = "user.md", "memory.md"


def recognises(sample: Sample) -> bool:
    name = sample.entry.name.lower()
    if not sample.is_alone and name not in (_ABOUT_THE_USER, _AGENTS_NOTES):
        return False
    head = sample.head or Sample(sample.entry, is_alone=True).head
    if head.startswith("---"):
        return False
    # A file with one entry has no separator.
    is_one_entry = sample.entry.name == "USER.md" and "\n" not in head.strip() and head[:1].isalnum()
    return is_one_entry or bool(_SEPARATOR.search(head))


def read(entries: list[Entry]) -> Iterator[PlanItem]:
    for entry in entries:
        yield from guarded(entry.path, _read_file(entry))


def _read_file(entry: Entry) -> Iterator[PlanItem]:
    if entry.name.lower() == _AGENTS_NOTES:
        page = Collection("notes", "hermes-notes", _("Notes from Hermes Agent"))
    else:
        page = Collection("profile", "hermes-memories", _("Memories from Hermes Agent"))
    texts = filter(None, map(unwrapped, _SEPARATOR.split(read_text(entry, limit=MOST_BYTES // 4))))
    items = [
        page.undated_memory(_("%(path)s, item %(number)d") % {"path": entry.path, "number": number}, text)
        for number, text in enumerate(texts, 1)
    ]
    yield from apply_forget_requests(items, times=range(len(items)))
