"""ChatGPT's export. It has no file of memories: they and the custom instructions are found inside the chats."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.errors import PayloadTooLarge
from contexts.features.imports import jsonfiles
from contexts.features.imports.archive import Entry
from contexts.features.imports.dates import date_or_text, seconds_of
from contexts.features.imports.forget_requests import apply_forget_requests
from contexts.features.imports.jsonfiles import JsonPath, as_list, as_object, as_text
from contexts.features.imports.plan import Collection, PlanItem, Skipped, guarded, one_line, written_page
from contexts.features.imports.samples import Sample
from contexts.features.imports.sensitive_pages import split_sensitive

_NUMBERED = re.compile(r"^[ \t]*+\d+\.[ \t]++(?:\[([^\]\n]{4,40})\]\.?)?", re.MULTILINE)
_SAVED = "model set context updated"


def recognises(sample: Sample) -> bool:
    return "mapping" in sample.keys and bool(sample.keys & {"current_node", "create_time", "children", "author"})


def read(entries: list[Entry]) -> Iterator[PlanItem]:
    finder = _Finder()
    skipped = [item for entry in entries for item in guarded(entry.path, finder.read(entry))]
    collection = Collection("profile", "chatgpt-memories", _("Memories from ChatGPT"))
    failed = _("ChatGPT tried to save this, and its memory tool did not accept it.")
    memories = finder.memories.values()
    items = [
        collection.memory(memory.origin, memory.text, since=memory.since, doubt="" if memory.is_saved else failed)
        for memory in memories
    ]
    yield from apply_forget_requests(items, times=[memory.last_at for memory in memories])
    yield from skipped
    if finder.instructions:
        origin, about_user, about_model = finder.instructions
        parts = {_("About me"): about_user, _("How to answer me"): about_model}
        body = "\n\n".join(f"## {heading}\n\n{text}" for heading, text in parts.items() if text)
        title = _("Custom instructions from ChatGPT")
        yield from split_sensitive(
            written_page(origin, title=title, body=body, source="profile", slug="chatgpt-instructions")
        )


@dataclass
class _Memory:
    origin: str
    text: str
    since: str
    # When it was last saved, in seconds. A request to forget it counts only if it came later.
    last_at: float
    is_saved: bool = True


@dataclass
class _Finder:
    # Every chat repeats the whole list of memories as it then stood, so each text is kept once.
    memories: dict[str, _Memory] = field(default_factory=dict)
    characters: int = 0
    instructions: tuple[str, str, str] | None = None
    instructions_at: float = -1

    def read(self, entry: Entry) -> Iterator[PlanItem]:
        chats = 0
        for place, values in groupby(jsonfiles.stream(entry, _is_wanted), key=lambda found: _chat_of(found[0])):
            chats += 1
            origin = _("%(path)s, chat %(number)s") % {"path": entry.path, "number": place}
            yield from self._read_chat(origin, values)
        reason = ngettext(
            "%(count)d chat was searched for memories and instructions. The chat itself is not imported.",
            "%(count)d chats were searched for memories and instructions. The chats themselves are not imported.",
            chats,
        )
        yield Skipped(entry.path, reason % {"count": chats})

    def _read_chat(self, origin: str, values: Iterator[tuple[JsonPath, Any]]) -> Iterator[PlanItem]:
        started = written = 0.0
        instructions = None
        calls = _MemoryCalls()
        listed: dict[str, str] = {}
        try:
            for path, value in values:
                if path[-1] == "create_time":
                    started = _seconds(value)
                elif path[-1] == "parent":
                    calls.note_parent(path[-2], as_text(value))
                elif path[-1] == "message" and isinstance(value, dict):
                    calls.note_message(path[-2], value)
                    listed.update(_listed_memories(value))
                    if (found := _instructions(value)) and _seconds(value.get("create_time")) >= written:
                        instructions, written = found, _seconds(value.get("create_time"))
                elif value is not None or len(path) == 1:
                    yield Skipped(origin, _("This chat is damaged, so it could not be searched in full."))
        finally:
            # A file that breaks off in this chat still gives the memories before the break.
            for text, at, is_saved in calls.saves():
                self._add(_Memory(origin, text, date_or_text(at or started), at or started, is_saved))
            for text, since in listed.items():
                self._add(_Memory(origin, text, since, seconds_of(since)))
        if instructions and (written or started) >= self.instructions_at:
            self.instructions, self.instructions_at = (origin, *instructions), written or started

    def _add(self, memory: _Memory) -> None:
        if not (key := one_line(memory.text).casefold().rstrip(".。")):
            return
        known = self.memories.setdefault(key, memory)
        if known is memory:
            self.characters += len(key)
            if len(self.memories) > settings.ONESELF_ACCOUNT_PASSAGES or self.characters > jsonfiles.MOST_BYTES:
                raise PayloadTooLarge(_("It holds more memories than an account can."))
        elif memory.is_saved and not known.is_saved:
            self.memories[key] = memory
        elif memory.is_saved == known.is_saved:
            known.since = min(filter(None, (known.since, memory.since)), default="")
            known.last_at = max(known.last_at, memory.last_at)


class _MemoryCalls:
    """One chat's calls to `bio`, ChatGPT's memory tool, and the tool's answers."""

    def __init__(self) -> None:
        self._calls: dict[object, tuple[list[str], float]] = {}
        # By the answer's node: the call before it in the file, and the answer's text.
        self._answers: dict[object, tuple[object, str]] = {}
        self._parents: dict[object, str] = {}

    def note_parent(self, node: object, parent: str) -> None:
        if len(self._parents) < jsonfiles.MOST_VALUES:
            self._parents[node] = parent[:100]

    def note_message(self, node: object, message: dict[str, Any]) -> None:
        author = as_object(message.get("author"))
        if author.get("role") == "tool" and author.get("name") == "bio":
            self._answers[node] = next(reversed(self._calls), None), " ".join(_texts(message)).strip()[:200]
        elif message.get("recipient") == "bio" and author.get("role") in ("assistant", None):
            paragraphs = [paragraph for text in _texts(message) for paragraph in re.split(r"\n\s*\n", text)]
            self._calls[node] = paragraphs, _seconds(message.get("create_time"))

    def saves(self) -> Iterator[tuple[str, float, bool]]:
        """Each text, its time, and whether it was saved. With no answer in the export, it counts as saved."""
        refused = {
            self._parents.get(node) or previous_call
            for node, (previous_call, answer) in self._answers.items()
            if answer and not answer.casefold().startswith(_SAVED)
        }
        for node, (paragraphs, at) in self._calls.items():
            yield from ((text, at, node not in refused) for text in paragraphs)


def _is_wanted(path: JsonPath, is_object: bool) -> bool:
    """A chat's time, its messages and their parents, and whatever stands where a chat or its mapping should."""
    if len(path) > 2 and path[-3] == "mapping":
        return path[-1] in ("message", "parent")
    if not path or len(path) > 3:
        return False
    if path[-1] == "mapping" or (len(path) == 1 and isinstance(path[0], int)):
        return not is_object
    return path[-1] == "create_time"


def _chat_of(path: JsonPath) -> int:
    return next((step for step in path[:2] if isinstance(step, int)), 1)


def _texts(message: dict[str, Any]) -> list[str]:
    content = as_object(message.get("content"))
    return [as_text(part) for part in [*as_list(content.get("parts")), content.get("text")]]


def _listed_memories(message: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The numbered list of all memories, which ChatGPT puts at the start of a chat."""
    if listed := as_text(as_object(message.get("content")).get("model_set_context")):
        lead, *rest = _NUMBERED.split(listed)
        yield lead, ""
        yield from ((text, date_or_text(date)) for date, text in zip(rest[::2], rest[1::2], strict=True))


def _instructions(message: dict[str, Any]) -> tuple[str, str] | None:
    data = as_object(as_object(message.get("metadata")).get("user_context_message_data"))
    texts = as_text(data.get("about_user_message")).strip(), as_text(data.get("about_model_message")).strip()
    return texts if any(texts) else None


def _seconds(value: Any) -> float:
    try:
        return float(value) if isinstance(value, int | Decimal | str) else 0.0
    except (ValueError, OverflowError):
        return 0.0
