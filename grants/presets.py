"""The sets of rules that the consent page offers, each in plain words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext_lazy as _

from contexts.core.access import EVERY_SOURCE, Level, Rule, Tier

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

PRESET_FLAGS = ("file_sensitive", "project_facts")


@dataclass(frozen=True)
class Preset:
    title: "StrOrPromise"
    meaning: "StrOrPromise"
    rules: Mapping[str, Rule]
    file_sensitive: bool = False
    project_facts: bool = False

    @property
    def flags(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in PRESET_FLAGS}


_EVERYDAY = ("profile", "career", "notes", "choices")
_WORK = ("profile", "career")

DEFAULT_PRESET = "assistant"

PRESETS = {
    "assistant": Preset(
        _("Assistant"),
        _(
            "Reads and updates your profile, career, notes and choices. "
            "It files facts about your health and money apart, where it cannot read them."
        ),
        dict.fromkeys(_EVERYDAY, Rule(Level.WRITE)),
        file_sensitive=True,
    ),
    "ask_first": Preset(
        _("Ask me first"),
        _("Reads what Assistant does. Each change waits in your inbox until you accept it."),
        dict.fromkeys(_EVERYDAY, Rule(Level.SUGGEST)),
        file_sensitive=True,
    ),
    "know_me": Preset(
        _("Know me"),
        _("Reads what Assistant does, and changes nothing."),
        dict.fromkeys(_EVERYDAY, Rule(Level.READ)),
    ),
    "coding": Preset(
        _("Coding agent"),
        _("Reads your profile and career, and keeps track of your choices and of each project’s facts."),
        dict.fromkeys(_WORK, Rule(Level.READ)) | {"choices": Rule(Level.WRITE)},
        project_facts=True,
    ),
    "recruiter": Preset(
        _("Recruiter"),
        _("Reads only what you marked public or for recruiters in your profile and career."),
        dict.fromkeys(_WORK, Rule(Level.READ, Tier.RECRUITER)),
    ),
    "everything": Preset(
        _("Everything"),
        _("Reads and updates every source, your health, your finances and any that you add later included."),
        {EVERY_SOURCE: Rule(Level.WRITE)},
        file_sensitive=True,
    ),
}
