"""The sets of rules that the consent page offers, each in plain words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from contexts.core.access import EVERY_SOURCE, Level, Rule, Tier

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Preset:
    title: "StrOrPromise"
    meaning: "StrOrPromise"
    rules: Mapping[str, Rule]


_EVERYDAY = ("profile", "career", "notes", "choices")
_WORK = ("profile", "career")

DEFAULT_PRESET = "assistant"

PRESETS = {
    "assistant": Preset(
        _("Assistant"),
        _("Reads and updates your profile, career, notes and choices. Not your health."),
        dict.fromkeys(_EVERYDAY, Rule(Level.WRITE)),
    ),
    "ask_first": Preset(
        _("Ask me first"),
        _("Reads what Assistant does. Each change waits in your inbox until you accept it."),
        dict.fromkeys(_EVERYDAY, Rule(Level.SUGGEST)),
    ),
    "know_me": Preset(
        _("Know me"),
        _("Reads what Assistant does, and changes nothing."),
        dict.fromkeys(_EVERYDAY, Rule(Level.READ)),
    ),
    "coding": Preset(
        _("Coding agent"),
        _("Reads your profile and career, and keeps track of the choices you make."),
        dict.fromkeys(_WORK, Rule(Level.READ)) | {"choices": Rule(Level.WRITE)},
    ),
    "recruiter": Preset(
        _("Recruiter"),
        _("Reads only what you marked public or for recruiters in your profile and career."),
        dict.fromkeys(_WORK, Rule(Level.READ, Tier.RECRUITER)),
    ),
    "everything": Preset(
        _("Everything"),
        _("Reads and updates every source, your health and any that you add later included."),
        {EVERY_SOURCE: Rule(Level.WRITE)},
    ),
}
