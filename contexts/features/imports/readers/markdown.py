"""Markdown files and their attachments: Obsidian, Basic Memory, personal-context-mcp and single-owner OneSelf."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from django.conf import settings
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from accounts.errors import Refusal
from contexts import grammar
from contexts.features.imports import sensitive, wikilinks
from contexts.features.imports.archive import Archive, Entry
from contexts.features.imports.plan import PlanItem, PlannedFile, PlannedPage, Skipped, page_too_large, read_page
from contexts.features.imports.readers import basic_memory
from contexts.features.imports.samples import MARKDOWN_SUFFIXES, Sample, read_text
from contexts.grammar import frontmatter

_ATTACHMENT_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".pdf", ".docx", ".txt")
_USUAL_SOURCES = {"profile", "career", "health", "finances", "notes", "choices"}
_TIER_KEYS = ("tier", "visibility")
_FIELDS: dict[str, Callable[[frontmatter.Node, str], object]] = {
    **dict.fromkeys(("type", "title", "pinned"), frontmatter.text_field),
    **dict.fromkeys(("tags", "files"), frontmatter.list_field),
}
_NAMES_ITSELF = re.compile("alias|title|permalink")
_STATES_VISIBILITY = re.compile(rb"\A(?:\xef\xbb\xbf)?---.*?^visibility:", re.DOTALL | re.MULTILINE)


def is_note(sample: Sample) -> bool:
    if sample.entry.suffix in MARKDOWN_SUFFIXES:
        return True
    return sample.is_alone and sample.entry.suffix in ("", ".txt") and not sample.is_json


def is_attachment(sample: Sample) -> bool:
    return sample.entry.suffix in _ATTACHMENT_SUFFIXES and not sample.is_json


def read(archive: Archive, notes: list[Entry], attachments: list[Entry], *, only_attached: bool) -> Iterator[PlanItem]:
    is_obsidian = any(".obsidian/" in entry.path for entry in archive.entries)
    folders_are_sources = not is_obsidian and _folders_are_sources(archive, notes)
    paths = [entry.path for entry in [*notes, *attachments]]
    index = wikilinks.Index(paths, folder=archive.wrapper or archive.name, aliases=lambda: _aliases(notes))
    files = {entry.path for entry in attachments}
    attached: dict[str, str] = {}
    for entry in notes:
        source = _source(archive, entry, folders_are_sources=folders_are_sources)
        try:
            if entry.size > 4 * settings.ONESELF_PAGE_BYTES:
                raise page_too_large()
            text = read_text(entry, limit=entry.size)
            page = page_from(text, origin=entry.path, path=entry.path, source=source, name_is_title=is_obsidian)
            page = _kept_private(page) if is_obsidian else page
        except Refusal as refusal:
            yield Skipped(entry.path, refusal.message)
            continue
        targets = {link.target for link in wikilinks.links_of(page.markdown)}
        found = {target: path for target in sorted(targets) if (path := index.find(target, beside=entry.path))}
        attached |= {path: source for path in found.values() if path in files and path not in attached}
        yield replace(
            page,
            links={target: path for target, path in found.items() if path not in files},
            attachments={target: path for target, path in found.items() if path in files},
        )
        yield from basic_memory.observations(page)
    for entry in attachments:
        if only_attached and entry.path not in attached:
            yield Skipped(entry.path, _("It belongs to a chat or a message, and those are not imported."))
        elif entry.size > settings.ONESELF_FILE_BYTES:
            message = _("A file may be %(limit)s, and this is larger. Make a smaller copy.")
            yield Skipped(entry.path, message % {"limit": filesizeformat(settings.ONESELF_FILE_BYTES)})
        else:
            source = attached.get(entry.path) or _source(archive, entry, folders_are_sources=folders_are_sources)
            yield PlannedFile(origin=entry.path, title=entry.name, source=source)


def page_from(text: str, *, origin: str, path: str, source: str, name_is_title: bool = False) -> PlannedPage:
    """The text as it is, with the file's name as its title where the name would otherwise be lost."""
    name = PurePosixPath(path).stem
    slug = grammar.derive_slug(name)
    text, remark = _with_readable_frontmatter(text, slug)
    document = read_page(text, slug=slug)
    title = document.title
    if not document.frontmatter.get("title") and title != name and (name_is_title or title == slug):
        try:
            text, title = grammar.set_field(text, "title", name), name
        except grammar.GrammarError:
            remark = _("Its title could not be added to its frontmatter.")
    return PlannedPage(
        origin=origin, title=title, source=source, slug=slug, tier=document.tier, markdown=text, remark=remark
    )


def _kept_private(page: PlannedPage) -> PlannedPage:
    if page.tier == "private":
        return page
    remark = _("Its file says “%(tier)s”, but in an Obsidian vault that was written for another audience.")
    return replace(page, tier="private", offered_tier=page.tier, remark=remark % {"tier": page.tier})


def _without_foreign_values(text: str) -> tuple[str, str]:
    """Renames each of our keys whose value is another program's, which a page could not be saved with."""
    page = frontmatter.split(text)
    root = frontmatter.read(page.yaml)
    keys, source = list(_foreign_keys(root)), page.yaml
    for key in sorted((entry[0] for entry in map(root.entry, keys) if entry), key=lambda key: -key.start):
        source = f"{source[: key.start]}original_{key.value}{source[key.end :]}"
    if set(keys) & set(_TIER_KEYS):
        remark = _("The page is private. A value in its frontmatter is not one of our tiers, and is kept as %(keys)s.")
    else:
        remark = _("A value in its frontmatter is another program’s, and is kept as %(keys)s.")
    return page.with_yaml(source), remark % {"keys": ", ".join(f"original_{key}" for key in keys)}


def _foreign_keys(root: frontmatter.Node) -> Iterator[str]:
    try:
        frontmatter.stated_tier(root)
    except grammar.GrammarError:
        # Both keys, if there are two: “visibility: public” beside “tier: 2” is that program's too.
        yield from filter(root.entry, _TIER_KEYS)
    for key, read_field in _FIELDS.items():
        try:
            read_field(root, key)
        except grammar.GrammarError:
            yield key


def _aliases(notes: list[Entry]) -> Iterator[tuple[str, str]]:
    """Each other name that a note's frontmatter gives it, with the note's path."""
    for entry in notes:
        with suppress(Refusal, grammar.GrammarError):
            yaml = frontmatter.split(Sample(entry, is_alone=True).head).yaml
            if _NAMES_ITSELF.search(yaml):
                root = frontmatter.read(yaml)
                names = [*frontmatter.list_field(root, "aliases"), *frontmatter.list_field(root, "alias")]
                names += [frontmatter.text_field(root, key) for key in ("title", "permalink")]
                yield from ((name, entry.path) for name in names if name)


def _with_readable_frontmatter(text: str, slug: str) -> tuple[str, str]:
    """What renaming a key does not mend, such as a template's invalid YAML, is kept as code, and so states no tier."""
    page = frontmatter.split(text)
    try:
        read_page(page.head, slug=slug)
    except Refusal as refusal:
        with suppress(Refusal, grammar.GrammarError):
            renamed, remark = _without_foreign_values(text)
            read_page(frontmatter.split(renamed).head, slug=slug)
            return renamed, remark
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", page.yaml))])
        remark = _("Its frontmatter is kept as text, and the page is private. %(cause)s") % {"cause": refusal.message}
        return f"{fence}yaml\n{page.yaml}{fence}\n{page.body}", remark
    return text, ""


def _folders_are_sources(archive: Archive, notes: list[Entry]) -> bool:
    """Single-owner OneSelf and `oneself sync` keep pages at `source/slug.md`, and nowhere deeper."""
    inside = [entry for entry in notes if "/" in entry.path]
    if not inside:
        return _folder(archive, "") in _USUAL_SOURCES
    if any(entry.path.count("/") > 1 for entry in inside):
        return False
    if any(entry.path.partition("/")[0] in _USUAL_SOURCES - {"notes"} for entry in inside):
        return True
    try:
        return any(_STATES_VISIBILITY.search(entry.head(2048)) for entry in inside[:20])
    except Refusal:
        return False


def _source(archive: Archive, entry: Entry, *, folders_are_sources: bool) -> str:
    folder = _folder(archive, entry.path)
    if folder == "context":
        return "profile"  # In personal-context-mcp's tools, a bare slug means this source.
    is_source = "/" in entry.path or folder in _USUAL_SOURCES
    if folders_are_sources and is_source:
        return grammar.derive_slug(folder)
    return sensitive.source_for_path(entry.path) or "notes"


def _folder(archive: Archive, path: str) -> str:
    return PurePosixPath(archive.wrapper, path or "file").parent.name
