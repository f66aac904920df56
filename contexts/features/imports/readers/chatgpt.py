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
from contexts.features.imports.dates import date_or_text
from contexts.features.imports.jsonfiles import JsonPath, as_list, as_object, as_text
from contexts.features.imports.plan import Collection, PlanItem, Skipped, guarded, one_line, written_page
from contexts.features.imports.samples import Sample

_NUMBERED = re.compile(r"^[ \t]*+\d+\.[ \t]++(?:\[([^\]\n]{4,40})\]\.?)?", re.MULTILINE)
_FORGET = re.compile(r"forget\b|忘记|忘掉", re.IGNORECASE)


def recognises(sample: Sample) -> bool:
    return "mapping" in sample.keys and bool(sample.keys & {"current_node", "create_time", "children", "author"})


def read(entries: list[Entry]) -> Iterator[PlanItem]:
    finder = _Finder(Collection("profile", "chatgpt-memories", _("Memories from ChatGPT")))
    for entry in entries:
        yield from guarded(entry.path, finder.read(entry))
    if finder.instructions:
        origin, about_user, about_model = finder.instructions
        parts = {_("About me"): about_user, _("How to answer me"): about_model}
        body = "\n\n".join(f"## {heading}\n\n{text}" for heading, text in parts.items() if text)
        title = _("Custom instructions from ChatGPT")
        yield written_page(origin, title=title, body=body, source="profile", slug="chatgpt-instructions")


@dataclass
class _Finder:
    collection: Collection
    # Every chat repeats the whole list of memories as it then stood. Hashes keep that small.
    seen: set[int] = field(default_factory=set)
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
        for path, value in values:
            if path[-1] == "create_time":
                started = _seconds(value)
            elif path[-1] == "message" and isinstance(value, dict):
                for text, noted in _memories(value):
                    yield from self._once(origin, text, noted)
                if (found := _instructions(value)) and _seconds(value.get("create_time")) >= written:
                    instructions, written = found, _seconds(value.get("create_time"))
            elif value is not None or len(path) == 1:
                yield Skipped(origin, _("This chat is damaged, so it could not be searched in full."))
        if instructions and (written or started) >= self.instructions_at:
            self.instructions, self.instructions_at = (origin, *instructions), written or started

    def _once(self, origin: str, text: str, noted: str) -> Iterator[PlanItem]:
        key = hash(one_line(text).casefold().rstrip(".。"))
        if not text.strip() or key in self.seen:
            return
        if len(self.seen) > settings.ONESELF_ACCOUNT_PASSAGES:
            raise PayloadTooLarge(_("It holds more memories than an account can."))
        self.seen.add(key)
        if _FORGET.match(text.strip()):
            reason = _("This asked ChatGPT to forget something, so untick that memory: %(text)s")
            yield Skipped(origin, reason % {"text": one_line(text)[:300]})
        else:
            yield self.collection.memory(origin, text, noted=noted)


def _is_wanted(path: JsonPath, is_object: bool) -> bool:
    """A chat's time and its messages, and whatever stands where a chat or its mapping should."""
    if len(path) > 2 and path[-3] == "mapping":
        return path[-1] == "message"
    if not path or len(path) > 3:
        return False
    if path[-1] == "mapping" or (len(path) == 1 and isinstance(path[0], int)):
        return not is_object
    return path[-1] == "create_time"


def _chat_of(path: JsonPath) -> int:
    return next((step for step in path[:2] if isinstance(step, int)), 1)


def _memories(message: dict[str, Any]) -> Iterator[tuple[str, str]]:
    content = as_object(message.get("content"))
    if message.get("recipient") == "bio" and as_object(message.get("author")).get("role") in ("assistant", None):
        noted = date_or_text(_seconds(message.get("create_time")))
        for part in [*as_list(content.get("parts")), content.get("text")]:
            yield from ((paragraph, noted) for paragraph in re.split(r"\n\s*\n", as_text(part)))
    if listed := as_text(content.get("model_set_context")):
        lead, *rest = _NUMBERED.split(listed)
        yield lead, ""
        yield from ((text, date_or_text(noted)) for noted, text in zip(rest[::2], rest[1::2], strict=True))


def _instructions(message: dict[str, Any]) -> tuple[str, str] | None:
    data = as_object(as_object(message.get("metadata")).get("user_context_message_data"))
    texts = as_text(data.get("about_user_message")).strip(), as_text(data.get("about_model_message")).strip()
    return texts if any(texts) else None


def _seconds(value: Any) -> float:
    try:
        return float(value) if isinstance(value, int | Decimal | str) else 0.0
    except (ValueError, OverflowError):
        return 0.0
