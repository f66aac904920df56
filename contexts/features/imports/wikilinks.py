"""Links between the files of a Markdown folder: finding their targets, and rewriting them to point to pages."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from contexts import grammar
from contexts.features.imports.samples import MARKDOWN_SUFFIXES
from contexts.grammar import frontmatter
from contexts.grammar.lines import Line, scan

_LINK = re.compile(
    r"(?P<embed>!?)(?:"
    r"\[\[(?P<target>[^\[\]|#\\\x00]{1,300}+(?:#(?=[\]|\\#]|\.md)(?:\.md)?)?)"
    r"(?P<heading>#[^\[\]|\\\x00]{0,300}+)?"
    r"(?:(?P<bar>\\?\|)(?P<label>[^\[\]\x00]{0,500}+))?\]\]"
    r"|\[(?P<words>[^\[\]\x00]{0,500}+)\]\((?:<(?P<spaced>[^<>#:\x00]{1,500}+)>|(?P<path>[^\s()#:\x00]{1,900}+))"
    r"(?P<fragment>#[^\s()\[\]|\x00]{0,300}+)?\))"
)
_SYMBOLS = re.compile(r"[+#*@$%]")


@dataclass(frozen=True)
class Link:
    written: str
    target: str
    heading: str
    label: str
    is_embed: bool
    bar: str  # escaped inside a table


def rewrite(markdown: str, replacement: Callable[[Link], str]) -> str:
    """Replace each link. Those in code or comments are only text: a hidden image must not be attached."""
    page = frontmatter.split(markdown)
    return page.head + "".join(_rewrite_line(line, replacement) + line.ending for line in scan(page.body))


def links_of(markdown: str) -> list[Link]:
    found: list[Link] = []

    def note(link: Link) -> str:
        found.append(link)
        return link.written

    rewrite(markdown, note)
    return found


def to_page(link: Link, address: str, *, own_source: str) -> str:
    """The link in our own form. One that already leads to `address` keeps its bytes."""
    short = address.removeprefix(f"{own_source}/")
    if link.written.startswith("[[") and "-".join(link.target.lower().split()) in (address, short):
        return link.written
    return f"[[{short}{link.heading}{link.bar}{link.label or link.target}]]"


def to_file(link: Link, file_id: str) -> str:
    name = posixpath.basename(link.target)
    # In Obsidian, a number in the label's place is the image's width.
    label = name if re.fullmatch(r"(\d+(x\d+)?)?", link.label) else link.label
    is_image = link.is_embed and name.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".webp"))
    return f"{'!' if is_image else ''}[{label}](/media/{file_id})"


class Index:
    """Finds a file as Obsidian does: by name, in any case and any folder, the nearest first, and then by alias."""

    def __init__(self, paths: Iterable[str], *, folder: str, aliases: Callable[[], Iterable[tuple[str, str]]]) -> None:
        self._folder = f"/{_folded(folder)}"
        self._read_aliases = aliases
        self._by_path: dict[str, str] = {}
        self._by_ending: dict[str, str] = {}
        self._by_slug: dict[str, str] = {}
        for path in sorted(paths, key=lambda path: (path.count("/"), path)):
            parts = _folded(path).split("/")
            self._by_path.setdefault("/".join(parts), path)
            self._by_slug.setdefault(_slugged(parts[-1:]), path)
            self._by_slug.setdefault(_slugged(parts), path)
            for start in range(len(parts)):
                self._by_ending.setdefault("/".join(parts[start:]), path)

    def find(self, target: str, *, beside: str) -> str | None:
        name = _folded(target).lstrip("/")
        parts = name.split("/")
        # The upload may be one folder of a larger vault, whose links start with the folders above it.
        tails = ("/".join(parts[start:]) for start in range(1, len(parts)))
        return (
            self._by_path.get(posixpath.normpath(posixpath.join(posixpath.dirname(_folded(beside)), name)))
            or self._by_ending.get(name)
            or self._by_alias.get(name)
            # Basic Memory links by title or permalink, and names its files by either.
            or self._by_slug.get(_slugged(parts))
            or next(
                (self._by_path[tail] for tail in tails if tail in self._by_path and self._is_above(name, tail)), None
            )
        )

    def _is_above(self, name: str, tail: str) -> bool:
        """Whether the link's first folders can be the upload's own. `Work/Bea` must not find a `Bea` elsewhere."""
        above = name.removesuffix(tail).rstrip("/")
        return "/" in tail or f"/{above}".endswith(self._folder) or self._folder.endswith(f"/{above}")

    @cached_property
    def _by_alias(self) -> dict[str, str]:
        """Read only once a link matches no file's name, because it means opening every note."""
        return {_folded(alias): path for alias, path in reversed(list(self._read_aliases()))}


def _folded(path: str) -> str:
    path = unicodedata.normalize("NFC", path.strip().casefold())
    stem, suffix = posixpath.splitext(path)
    return stem if suffix in MARKDOWN_SUFFIXES else path


def _slugged(parts: list[str]) -> str:
    """Symbols that tell names apart, as in C, C# and C++, are kept."""
    return "/".join(grammar.derive_slug(part) + "".join(_SYMBOLS.findall(part)) for part in parts)


def _rewrite_line(line: Line, replacement: Callable[[Link], str]) -> str:
    if line.is_fenced or "[" not in line.text:
        return line.text
    masked = list(line.text)
    for start, end in line.comments + line.code:
        masked[start:end] = "\x00" * (end - start)
    pieces, position = [], 0
    for found in _LINK.finditer("".join(masked)):
        link = Link(
            written=found[0],
            target=(found["target"] or unquote(found["spaced"] or found["path"])).strip(),
            heading=found["heading"] or found["fragment"] or "",
            label=found["label"] or found["words"] or "",
            is_embed=bool(found["embed"]),
            bar=found["bar"] or ("\\|" if line.text.lstrip().startswith("|") else "|"),
        )
        pieces += [line.text[position : found.start()], replacement(link)]
        position = found.end()
    return "".join(pieces) + line.text[position:]
