"""Keeps the translation catalogues in step with the source, without GNU gettext.

Each subject has a folder in `oneself_site/locale/`. Its `sources.txt` names the files whose strings it translates.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import polib
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parent.parent
LOCALE = ROOT / "oneself_site" / "locale"
SEARCHED = ("accounts", "agent_api", "contexts", "grants", "mcp_gateway", "oneself_site", "publicsite", "templates")
PLURAL_FORMS = {"zh_Hans": "nplurals=1; plural=0;"}

_ARGUMENTS = {
    "_": ("text",),
    "gettext": ("text",),
    "gettext_noop": ("text",),
    "pgettext": ("context", "text"),
    "ngettext": ("text", "plural"),
    "npgettext": ("context", "text", "plural"),
}
_LITERAL = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_TEMPLATE_CALL = re.compile(rf"\b(?:n?p?gettext|_)\({_LITERAL}(?:, {_LITERAL})*")
_PLACEHOLDER = re.compile(r"%\(\w+\)|%[sd]|\{\w*\}|</?\w+")


@dataclass(frozen=True, order=True)
class Message:
    text: str
    context: str = ""
    plural: str = ""

    @property
    def key(self) -> str:
        return f"{self.context}|{self.text}" if self.context else self.text


def subjects() -> list[str]:
    return sorted(path.parent.name for path in LOCALE.glob("*/sources.txt"))


def source_files() -> list[Path]:
    paths = (path for folder in SEARCHED for path in (ROOT / folder).rglob("*"))
    return sorted(path for path in paths if path.suffix == ".py" or _is_template(path))


def subject_of(path: Path) -> str | None:
    """Where several subjects name a file, the longest pattern wins."""
    name = path.relative_to(ROOT).as_posix()
    matches = [(len(pattern), subject) for pattern, subject in _patterns() if fnmatchcase(name, f"{pattern}*")]
    return max(matches)[1] if matches else None


def messages_in(path: Path) -> Iterator[Message]:
    code = path.read_text(encoding="utf-8")
    if path.suffix != ".py":
        code = "\n".join(f"{call})" for call in _TEMPLATE_CALL.findall(templatize(code)))
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            names = _ARGUMENTS.get(node.func.id.removesuffix("_lazy"), ())
            values = [str(arg.value) for arg in node.args[: len(names)] if isinstance(arg, ast.Constant)]
            if names and len(values) == len(names):
                yield Message(**dict(zip(names, values, strict=True)))


@dataclass(frozen=True)
class Catalogue:
    subject: str
    language: str

    @property
    def path(self) -> Path:
        return LOCALE / self.subject / self.language / "LC_MESSAGES" / "django.po"

    def needed(self) -> set[Message]:
        paths = [path for path in source_files() if subject_of(path) == self.subject]
        return {message for path in paths for message in messages_in(path)}

    def translations(self) -> dict[Message, str]:
        """Those that are done: neither empty nor marked fuzzy."""
        entries = polib.pofile(str(self.path)).translated_entries() if self.path.exists() else []
        return {
            Message(entry.msgid, entry.msgctxt or "", entry.msgid_plural): entry.msgstr or entry.msgstr_plural[0]
            for entry in entries
        }

    def write(self, translations: Mapping[Message, str]) -> None:
        """Write the catalogue and its compiled form, which is committed so that nothing needs building."""
        catalogue = self._as_po(translations)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        catalogue.save(str(self.path), newline="\n")
        self.path.with_suffix(".mo").write_bytes(catalogue.to_binary())

    def faults(self) -> list[str]:
        needed, done = self.needed(), self.translations()
        faults = [f"untranslated: {message.key}" for message in sorted(needed - done.keys())]
        faults += [f"no longer used: {message.key}" for message in sorted(done.keys() - needed)]
        faults += [
            f"placeholders differ: {message.key}"
            for message, text in done.items()
            if set(_PLACEHOLDER.findall(text)) != set(_PLACEHOLDER.findall(message.plural or message.text))
        ]
        compiled = self.path.with_suffix(".mo")
        if not compiled.exists() or compiled.read_bytes() != self._as_po(done).to_binary():
            faults.append("the compiled catalogue is out of date")
        return faults

    def _as_po(self, translations: Mapping[Message, str]) -> polib.POFile:
        catalogue = polib.POFile(wrapwidth=0)
        catalogue.metadata = {
            "Language": self.language,
            "Content-Type": "text/plain; charset=UTF-8",
            "Plural-Forms": PLURAL_FORMS[self.language],
        }
        for message, text in sorted(translations.items()):
            forms = {"msgid_plural": message.plural, "msgstr_plural": {0: text}} if message.plural else {"msgstr": text}
            catalogue.append(polib.POEntry(msgid=message.text, msgctxt=message.context or None, **forms))
        return catalogue


def _is_template(path: Path) -> bool:
    return path.suffix in (".html", ".txt") and path.is_relative_to(ROOT / "templates")


@cache
def _patterns() -> list[tuple[str, str]]:
    return [
        (pattern, subject)
        for subject in subjects()
        for pattern in (LOCALE / subject / "sources.txt").read_text().split()
    ]
