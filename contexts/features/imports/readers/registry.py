"""From an upload to its plan: each file goes to the first reader that recognises it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from accounts.errors import Refusal
from contexts.features.imports import jsonfiles
from contexts.features.imports.archive import Archive, Entry, is_hidden
from contexts.features.imports.plan import PlanItem, Skipped
from contexts.features.imports.readers import (
    chatgpt,
    claude,
    graph,
    hermes,
    jsonresume,
    linkedin,
    markdown,
    mem0,
    pasted,
)
from contexts.features.imports.samples import Sample, not_text


@dataclass(frozen=True)
class Reader:
    name: str
    recognises: Callable[[Sample], bool]
    read: Callable[[list[Entry]], Iterator[PlanItem]]
    # Such an export also holds pictures and papers from chats and messages, which nobody asked to keep.
    is_account_export: bool = False


READERS = (
    Reader("ChatGPT", chatgpt.recognises, chatgpt.read, is_account_export=True),
    Reader("Claude", claude.recognises, claude.read, is_account_export=True),
    Reader("MCP memory server", graph.recognises, graph.read),
    Reader("mem0", mem0.recognises, mem0.read),
    Reader("OpenMemory", mem0.recognises_openmemory, mem0.read),
    Reader("JSON Resume", jsonresume.recognises, jsonresume.read),
    Reader("LinkedIn", linkedin.recognises, linkedin.read, is_account_export=True),
    Reader("Hermes Agent", hermes.recognises, hermes.read),
    Reader("", pasted.recognises, pasted.read),
)


class Reading:
    """Sorts the files at once; `items` then reads them one at a time."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._claimed: dict[Reader, list[Entry]] = defaultdict(list)
        self._notes: list[Entry] = []
        self._attachments: list[Entry] = []
        self._skipped = {refused.path: refused.reason for refused in archive.refused}
        for entry in archive.entries:
            try:
                self._sort(entry)
            except Refusal as refusal:
                self._skipped[entry.path] = refusal.message

    @property
    def formats(self) -> list[str]:
        return [reader.name for reader in self._claimed if reader.name] + (["Markdown"] if self._notes else [])

    @property
    def warnings(self) -> list[str]:
        """Complete once `items` has been read."""
        guessed = defaultdict(list)
        for entry in self._archive.entries:
            for encoding in entry.encodings:
                if not encoding.startswith(("ascii", "utf")) and entry.path not in self._skipped:
                    guessed[encoding].append(entry.path)
        message = _("Read as %(encoding)s, which is a guess: %(files)s. If the text looks wrong, save it as UTF-8.")
        return [
            message % {"encoding": encoding.upper(), "files": ", ".join(paths[:5]) + ("…" if paths[5:] else "")}
            for encoding, paths in guessed.items()
        ]

    def items(self) -> Iterator[PlanItem]:
        for reader, entries in self._claimed.items():
            yield from reader.read(entries)
        only_attached = any(reader.is_account_export for reader in self._claimed)
        yield from markdown.read(self._archive, self._notes, self._attachments, only_attached=only_attached)
        yield from (Skipped(path, reason) for path, reason in self._skipped.items())

    def _sort(self, entry: Entry) -> None:
        sample = Sample(entry, is_alone=len(self._archive.entries) == 1)
        if is_hidden(entry.path):
            self._skipped[_hidden_part(entry.path)] = _("It is hidden: an app’s settings or its trash.")
        elif not entry.size:
            self._skipped[entry.path] = _("The file is empty.")
        elif reader := next((reader for reader in READERS if reader.recognises(sample)), None):
            self._claimed[reader].append(entry)
        elif markdown.is_note(sample):
            self._notes.append(entry)
        elif markdown.is_attachment(sample):
            self._attachments.append(entry)
        else:
            self._skipped[entry.path] = _why_unread(sample)


def _hidden_part(path: str) -> str:
    parts = path.split("/")
    return "/".join(parts[: next(index for index, part in enumerate(parts, 1) if part.startswith("."))])


def _why_unread(sample: Sample) -> str:
    if sample.is_json and (sample.is_alone or "json" in sample.entry.suffix):
        jsonfiles.load(sample.entry)
        return _("This JSON holds no memories and no résumé in a form that we know.")
    if sample.entry.suffix in (".csv", ".tsv"):
        if not sample.head:
            raise not_text()
        return _("Its columns are not those of a LinkedIn profile, position, school, skill, language or project.")
    return _("This kind of file cannot be imported. Save it as Markdown, text, PDF, DOCX or an image.")
