"""Checks an uploaded ZIP and repacks it, so that the same files always give the same bytes."""

import io
import posixpath
import sys
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.errors import Invalid, PayloadTooLarge
from contexts.core.encoding import NotText, decode_text
from contexts.features.imports.archive import ZIP_MAGIC, Archive, Entry, Limits, is_hidden, open_archive
from publicsite.sites.images import is_photo, without_metadata
from publicsite.sites.markup import inspect_page, is_page

INDEX = "index.html"
# We generate this file for every release, so an uploaded one is left out.
SITE_FACTS = "oneself.json"

# The sizes are checked here before anything is read, and are low enough to make a bomb harmless.
_LIMITS = Limits(inner_zips=0, unpacked_bytes=sys.maxsize, ratio=sys.maxsize)
_OUR_ROUTES = {"mcp", "pcp", "openapi.json", "llms.txt"}
_TEXT_SUFFIXES = {".html", ".htm", ".css", ".js", ".mjs", ".txt", ".md"}
# Past this, pages are served but not searched for inline scripts. A tag, an entity and 100 bytes each cost 1.
_MOST_EFFORT = 100_000
_MOST_NAMED = 5
_MOST_WARNINGS = 20


@dataclass(frozen=True)
class Packed:
    archive: bytes
    sizes: dict[str, int]
    inline_scripts: dict[str, list[str]]
    warnings: list[str]


def pack(sent: bytes) -> Packed:
    if len(sent) > settings.ONESELF_SITE_BYTES:
        message = _("The ZIP is %(size)s bytes, and the limit is %(limit)s. Shrink or remove its largest files.")
        raise PayloadTooLarge(message % {"size": len(sent), "limit": settings.ONESELF_SITE_BYTES})
    if not sent.startswith(ZIP_MAGIC):
        raise Invalid(_("This is not a ZIP. Zip the folder that holds index.html, and send that."))
    with open_archive(io.BytesIO(sent), limits=_LIMITS) as archive:
        entries, left_out = _site_in(archive)
        _require_within_limits(entries)
        files = {entry.path: _content(entry) for entry in entries}
    inline_scripts, warnings = _inspect(files)
    if unstripped := [path for path, data in files.items() if is_photo(path) and not without_metadata(data)]:
        message = _("These images keep any location that they hold. Save them as JPEG, PNG or WebP: %(names)s.")
        warnings.insert(0, message % {"names": _named(unstripped)})
    if ours := sorted(_OUR_ROUTES.intersection(path.partition("/")[0] for path in files)):
        message = _("At the person’s address these stay OneSelf’s own. Only the site’s links reach yours: %(names)s.")
        warnings.insert(0, message % {"names": _named(ours)})
    if left_out:
        warnings.insert(
            0, _("Hidden, reserved and tools’ files were left out: %(names)s.") % {"names": _named(left_out)}
        )
    sizes = {path: len(data) for path, data in files.items()}
    return Packed(zipped(files), sizes, inline_scripts, warnings[:_MOST_WARNINGS])


def zipped(files: dict[str, bytes]) -> bytes:
    """A ZIP without timestamps, so that its hash depends only on the files."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, data in sorted(files.items()):
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _site_in(archive: Archive) -> tuple[list[Entry], list[str]]:
    """The files to serve, and the paths of those that are not. A `.env` that is zipped by mistake stays private."""
    for unopened in archive.refused:
        if not is_hidden(unopened.path) and posixpath.basename(unopened.path) != "node_modules":
            raise Invalid(f"{unopened.path[:200]}: {unopened.reason}")
    shown = [entry for entry in archive.entries if not is_hidden(entry.path)]
    # Strip the wrapping folder here: `Archive` misses it when a hidden file lies beside it.
    wrapper = posixpath.commonpath([posixpath.dirname(entry.path) for entry in shown] or [""])
    entries = [replace(entry, path=entry.path[len(wrapper) :].lstrip("/")) for entry in shown]
    paths = [entry.path for entry in entries]
    if INDEX not in paths:
        raise _no_index(paths)
    left_out = [entry.path for entry in archive.entries if is_hidden(entry.path)]
    left_out += [unopened.path for unopened in archive.refused] + [path for path in paths if path == SITE_FACTS]
    return [entry for entry in entries if entry.path != SITE_FACTS], left_out


def _no_index(paths: list[str]) -> Invalid:
    if near := [path for path in paths if posixpath.basename(path).lower() in (INDEX, "index.htm")]:
        message = _("A site starts at index.html, at the top of its ZIP. This one has “%(path)s”: move or rename it.")
        return Invalid(message % {"path": min(near, key=len)[:200]})
    return Invalid(_("The ZIP has no index.html. Add one: it is the page that visitors see first."))


def _require_within_limits(entries: list[Entry]) -> None:
    if len(entries) > settings.ONESELF_SITE_FILES:
        message = _("The site has %(count)s files, and the limit is %(limit)s. Bundle or remove some.")
        raise PayloadTooLarge(message % {"count": len(entries), "limit": settings.ONESELF_SITE_FILES})
    if (size := sum(entry.size for entry in entries)) > settings.ONESELF_SITE_UNPACKED_BYTES:
        message = _("The site unpacks to %(size)s bytes, and the limit is %(limit)s. Remove its largest files.")
        raise PayloadTooLarge(message % {"size": size, "limit": settings.ONESELF_SITE_UNPACKED_BYTES})


def _content(entry: Entry) -> bytes:
    """Text is served as UTF-8, so what was saved as GBK or UTF-16 becomes that."""
    data = entry.read()
    if entry.suffix in _TEXT_SUFFIXES:
        with suppress(NotText):
            return decode_text(data).encode()
    return data


def _inspect(files: dict[str, bytes]) -> tuple[dict[str, list[str]], list[str]]:
    inline_scripts, warnings, room = {}, [], _MOST_EFFORT
    for path in filter(is_page, files):
        effort = files[path].count(b"<") + files[path].count(b"&") + len(files[path]) // 100
        if effort > room:
            warnings.append(_("%(path)s is too large to check, so its inline scripts will not run.") % {"path": path})
            continue
        room -= effort
        hashes, problems = inspect_page(path, files[path].decode(errors="replace"))
        warnings += problems
        if hashes:
            inline_scripts[path] = hashes
    return inline_scripts, warnings


def _named(paths: Iterable[str]) -> str:
    names = [path[:80] for path in paths]
    return ", ".join(names[:_MOST_NAMED] + ["…"] * (len(names) > _MOST_NAMED))
