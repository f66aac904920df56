"""Claude's export: its memory of the person, its memory files, and projects with their documents."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from django.utils.translation import gettext as _

from accounts.errors import Refusal
from contexts.features.imports import jsonfiles
from contexts.features.imports.archive import Entry
from contexts.features.imports.jsonfiles import as_list, as_object, as_text
from contexts.features.imports.plan import PlanItem, Skipped, guarded, one_line, unix_lines, written_page
from contexts.features.imports.readers.markdown import page_from
from contexts.features.imports.samples import MARKDOWN_SUFFIXES, Sample
from contexts.features.imports.sensitive import source_for_path
from contexts.features.imports.sensitive_pages import split_sensitive

_MEMORY_KEYS = frozenset({"conversations_memory", "project_memories", "memory_files"})
_BOLD_LINE = re.compile(r"^[ \t]*\*\*([^*\n]+)\*\*[ \t]*$", re.MULTILINE)


def recognises(sample: Sample) -> bool:
    return bool(sample.keys & _MEMORY_KEYS or _holds_projects(sample) or _why_left(sample))


def read(entries: list[Entry]) -> Iterator[PlanItem]:
    project_names: dict[str, str] = {}
    memories = []
    for entry in entries:
        sample = Sample(entry, is_alone=True)
        if sample.keys & _MEMORY_KEYS:
            memories.append(entry)
        elif reason := _why_left(sample):
            yield Skipped(entry.path, reason)
        else:
            yield from guarded(entry.path, _projects(entry, project_names))
    for entry in memories:
        yield from guarded(entry.path, _memories(entry, project_names))


def _holds_projects(sample: Sample) -> bool:
    return "prompt_template" in sample.keys or {"uuid", "docs"} <= sample.keys


def _why_left(sample: Sample) -> str | None:
    if {"data_files", "export_url"} <= sample.keys:
        return _(
            "This is only Claude’s list of downloads. Open the link to memories-000.zip in it, and import that file."
        )
    if "chat_messages" in sample.keys:
        return _("Chats are not imported. Claude’s memories are in memories.json or memories-000.zip.")
    if {"uuid", "email_address"} <= sample.keys and not _holds_projects(sample):
        return _("It holds only the details of your Claude account.")
    return None


def _projects(entry: Entry, names: dict[str, str]) -> Iterator[PlanItem]:
    for record in jsonfiles.records(entry, "projects"):
        if isinstance(record, Skipped):
            yield record
            continue
        origin, project = record
        name = names[as_text(project.get("uuid"))] = as_text(project.get("name")).strip() or _("Untitled project")
        description, instructions = as_text(project.get("description")), as_text(project.get("prompt_template"))
        heading = _("Instructions")
        parts = [description.strip(), f"## {heading}\n\n{instructions}" if instructions.strip() else ""]
        if body := "\n\n".join(filter(None, parts)):
            yield written_page(origin, title=name, body=body, source="notes")
        elif not project.get("docs"):
            yield Skipped(origin, _("It holds no text."))
        for document in map(as_object, as_list(project.get("docs"))):
            yield _document(origin, document.get("filename"), document.get("content"), source="notes")


def _memories(entry: Entry, project_names: dict[str, str]) -> Iterator[PlanItem]:
    found = False
    for memory in map(as_object, as_list(jsonfiles.load(entry))):
        for item in _memory_pages(entry.path, memory, project_names):
            found = True
            yield from split_sensitive(item)
    if not found:
        yield Skipped(entry.path, _("Claude’s memory is empty in this export."))


def _memory_pages(origin: str, memory: dict[str, Any], project_names: dict[str, str]) -> Iterator[PlanItem]:
    if text := _with_headings(memory.get("conversations_memory")):
        yield written_page(origin, title=_("Memory from Claude"), body=text, source="profile", slug="claude-memory")
    for uuid, value in as_object(memory.get("project_memories")).items():
        if text := _with_headings(value):
            name = project_names.get(uuid, uuid[:8])
            title = _("Memory from Claude: %(project)s") % {"project": name}
            yield written_page(origin, title=title, body=text, source="notes", slug=f"claude-memory {name}")
    for file in map(as_object, as_list(memory.get("memory_files"))):
        yield _document(origin, file.get("path"), file.get("content"), source="profile")


def _with_headings(value: Any) -> str:
    return _BOLD_LINE.sub(r"## \1", unix_lines(as_text(value))).strip()


def _document(origin: str, name: Any, content: Any, *, source: str) -> PlanItem:
    path, text = one_line(as_text(name))[:200].strip("/") or "untitled", unix_lines(as_text(content))
    origin, source = f"{origin} › {path}", source_for_path(path) or source
    if not text.strip():
        return Skipped(origin, _("It holds no text."))
    if not path.lower().endswith(MARKDOWN_SUFFIXES):
        return written_page(origin, title=PurePosixPath(path).name, body=text, source=source)
    try:
        return page_from(text, origin=origin, path=path, source=source)
    except Refusal as refusal:
        return Skipped(origin, refusal.message)
