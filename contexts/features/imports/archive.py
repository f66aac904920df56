"""One safe view over a file, a folder or a ZIP: a flat list of entries that are read on demand.

Nothing is ever unpacked to a path that an entry names. Sizes are checked before any entry is read,
and `zipfile` never yields more than an entry declares, so the declared sizes are the real cost.
"""

import io
import os
import posixpath
import re
import shutil
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO

from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from accounts.errors import Invalid, PayloadTooLarge
from contexts.features.imports import zipnames

ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError, OSError)
_SYSTEM_FILES = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"}
_TOOLING = {".git", "node_modules", ".venv"}
_DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype"}
_BOMB_FLOOR_BYTES = 64 * 2**20
_LONGEST_PATH = 1024


@dataclass(frozen=True)
class Limits:
    entries: int = 50_000
    unpacked_bytes: int = 5 * 2**30
    folder_depth: int = 32
    inner_zips: int = 2  # With 0, a ZIP inside a ZIP is an ordinary entry.
    ratio: int = 250  # Text shrinks about tenfold, and Deflate cannot pass 1,032.


@dataclass(frozen=True)
class Entry:
    path: str  # NFC, with forward slashes, relative to the wrapping folder
    size: int
    opener: Callable[[], AbstractContextManager[IO[bytes]]] = field(repr=False, compare=False)
    # Filled in as it is read, so that the preview can say where an encoding was a guess.
    encodings: set[str] = field(default_factory=set, repr=False, compare=False)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.path).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                yield stream
        except _DAMAGE as error:
            message = _("“%(name)s” is damaged or cannot be opened. Download or zip it again.")
            raise Invalid(message % {"name": self.name}) from error

    def read(self, limit: int | None = None) -> bytes:
        if limit is not None and self.size > limit:
            message = _("“%(name)s” is larger than %(limit)s. Split it, or leave it out.")
            raise PayloadTooLarge(message % {"name": self.name, "limit": filesizeformat(limit)})
        # A read with no size would inflate all that is there before cutting it to the declared size.
        return self.head(self.size)

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)


@dataclass(frozen=True)
class Unopened:
    """An entry that was left unopened. The rest of the archive is still good."""

    path: str
    reason: str


class Archive:
    def __init__(self, entries: list[Entry], refused: list[Unopened], wrapper: str, name: str) -> None:
        self.entries = sorted(entries, key=lambda entry: entry.path)
        self.refused = refused
        self.wrapper = wrapper
        # The imported folder's or ZIP's own name, without a suffix.
        self.name = name
        self._by_path = {entry.path: entry for entry in entries}

    def get(self, path: str) -> Entry | None:
        return self._by_path.get(path)


@contextmanager
def open_archive(source: Path | IO[bytes], *, name: str = "", limits: Limits | None = None) -> Iterator[Archive]:
    """`name` is the entry's name if the source is a single file. A stream must be seekable."""
    with ExitStack() as stack:
        collector = _Collector(limits or Limits(), stack)
        if isinstance(source, Path) and source.is_dir():
            collector.add_folder(source)
        elif isinstance(source, Path):
            collector.add_file(stack.enter_context(source.open("rb")), name or source.name)
        else:
            collector.add_file(source, name or "file")
        yield collector.finish(name or (source.name if isinstance(source, Path) else ""))


class _Collector:
    def __init__(self, limits: Limits, stack: ExitStack) -> None:
        self.limits = limits
        self.stack = stack
        self.entries: dict[str, Entry] = {}
        self.refused: dict[str, str] = {}
        self.count = 0
        self.unpacked = 0
        self.packed = 0

    def add_file(self, stream: IO[bytes], name: str) -> None:
        size = stream.seek(0, os.SEEK_END)
        with _rewound(stream):
            is_zip = stream.read(4) in ZIP_MAGIC
        if is_zip and not _DOCUMENT_PARTS.intersection((opened := self._open_zip(stream)).namelist()):
            self.packed = size
            self._add_zip(opened, prefix="", depth=0)
        else:
            name = zipnames.readable(re.split(r"[/\\]", name)[-1])[-255:]
            self._add(Entry(name, size, partial(_rewound, stream)), depth=None)

    def add_folder(self, folder: Path, prefix: str = "") -> None:
        for child in sorted(folder.iterdir()):
            path = prefix + zipnames.from_disk(child.name)
            self._count(path)
            if child.is_symlink():
                self._refuse_link(path)
            elif not self._is_wanted(path):
                continue
            elif child.is_file():
                size = child.stat().st_size
                self.packed += size
                self._add(Entry(path, size, partial(_on_disk, child)), depth=0)
            elif child.is_dir() and os.access(child, os.R_OK | os.X_OK):
                self.add_folder(child, f"{path}/")
            else:
                self.refused[path] = _("It is not a file or folder that can be opened.")

    def finish(self, name: str) -> Archive:
        wrapper = _wrapper(list(self.entries))
        return Archive(
            [replace(entry, path=path.removeprefix(wrapper)) for path, entry in self.entries.items()],
            [Unopened(path.removeprefix(wrapper), reason) for path, reason in self.refused.items()],
            wrapper.rstrip("/"),
            name.removesuffix(".zip"),
        )

    def _open_zip(self, stream: IO[bytes]) -> zipfile.ZipFile:
        guard = _DirectoryGuard(stream, self.limits.entries)
        try:
            opened = self.stack.enter_context(zipfile.ZipFile(guard))
        except (*_DAMAGE, ValueError) as error:
            raise Invalid(_("This ZIP is damaged or incomplete. Download or zip it again.")) from error
        guard.listing = False
        return opened

    def _add_zip(self, opened: zipfile.ZipFile, *, prefix: str, depth: int) -> None:
        for info, name in zip(opened.infolist(), zipnames.from_zip(opened.infolist()), strict=True):
            path = prefix + _inside(name)
            self._count(path)
            if name.endswith("/") or not self._is_wanted(path):
                continue
            if stat.S_ISLNK(info.external_attr >> 16):
                self._refuse_link(path)
            elif info.flag_bits & 1:
                self.refused[path] = _("It is locked with a password. Zip it again without one.")
            elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # Python inflates the other methods with no bound on memory.
                self.refused[path] = _("It uses an unusual kind of compression. Make an ordinary ZIP of it.")
            else:
                self._add(Entry(path, info.file_size, partial(opened.open, info)), depth=depth)

    def _add(self, entry: Entry, *, depth: int | None) -> None:
        self._count_bytes(entry.size)
        if depth is not None and self._is_inner_zip(entry):
            self._add_inner_zip(entry, depth=depth + 1)
        elif entry.path in self.entries:
            self.refused[entry.path] = _("Two entries have this name. Only the first was read.")
        else:
            self.entries[entry.path] = entry

    def _is_inner_zip(self, entry: Entry) -> bool:
        if not self.limits.inner_zips or entry.suffix not in (".zip", ".dat") or is_hidden(entry.path):
            return False
        try:
            return entry.head(4) in ZIP_MAGIC
        except Invalid:
            return False

    def _add_inner_zip(self, entry: Entry, *, depth: int) -> None:
        if depth > self.limits.inner_zips:
            raise PayloadTooLarge(_("ZIPs are nested too deeply here. Unpack them and zip the files once."))
        # A ZIP is read from its end, and seeking in a compressed stream starts it over each time.
        spool = self.stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        try:
            with entry.open() as stream:
                shutil.copyfileobj(stream, spool)
            opened = self._open_zip(spool)
        except Invalid as error:
            self.refused[entry.path] = str(error)
            return
        if _DOCUMENT_PARTS.intersection(opened.namelist()):
            self.entries[entry.path] = entry
        else:
            self._add_zip(opened, prefix=f"{entry.path}/", depth=depth)

    def _is_wanted(self, path: str) -> bool:
        parts = path.split("/")
        if not path or _SYSTEM_FILES.intersection(parts) or parts[-1].startswith("._"):
            return False
        for index, part in enumerate(parts):
            if part in _TOOLING:
                self.refused["/".join(parts[: index + 1])] = _("It holds a program’s own files.")
                return False
        return True

    def _refuse_link(self, path: str) -> None:
        self.refused[path] = _("It is a symbolic link, which is never followed. Include the file itself.")

    def _count(self, path: str) -> None:
        self.count += 1
        if self.count > self.limits.entries:
            raise _too_many(self.limits.entries)
        if path.count("/") > self.limits.folder_depth or len(path) > _LONGEST_PATH:
            message = _("Folders are nested too deeply at “%(path)s”. Move those files higher up.")
            raise PayloadTooLarge(message % {"path": path[:80]})

    def _count_bytes(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > self.limits.unpacked_bytes:
            message = _("This unpacks to more than %(limit)s. Split it into smaller parts.")
            raise PayloadTooLarge(message % {"limit": filesizeformat(self.limits.unpacked_bytes)})
        if self.packed and self.unpacked > max(_BOMB_FLOOR_BYTES, self.packed * self.limits.ratio):
            message = _(
                "This ZIP unpacks to over %(ratio)d times its size, as a ZIP bomb does. "
                "If it is genuine, zip it again without compression."
            )
            raise PayloadTooLarge(message % {"ratio": self.limits.ratio})


class _DirectoryGuard(io.RawIOBase):
    """Stops `zipfile` before it builds an object for each of millions of directory records."""

    def __init__(self, stream: IO[bytes], entries: int) -> None:
        self.stream = stream
        self.entries = entries
        self.listing = True

    def read(self, size: int = -1) -> bytes:
        # The slack is for the search through the file's last 64 KiB, which may cover a stored inner ZIP.
        most = self.entries + 2000
        if self.listing and size > most * 512:
            raise _too_many(self.entries)
        data = self.stream.read(size)
        if self.listing and data.count(b"PK\x01\x02") > most:
            raise _too_many(self.entries)
        return data

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        try:
            self.stream.seek(offset, whence)
        except (ValueError, OverflowError) as error:
            raise OSError("offset outside the file") from error
        return self.stream.tell()

    def seekable(self) -> bool:
        return True


def is_hidden(path: str) -> bool:
    return path.startswith(".") or "/." in path


def _too_many(limit: int) -> PayloadTooLarge:
    message = _("This holds more than %(limit)d files and folders. Split it into smaller parts.")
    return PayloadTooLarge(message % {"limit": limit})


def _inside(name: str) -> str:
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if ".." in parts or (parts and re.match(r"/|[A-Za-z]:/", name)):
        message = _("The entry “%(name)s” points outside its ZIP. Zip the folder itself and try again.")
        raise Invalid(message % {"name": name[:80]})
    return unicodedata.normalize("NFC", "/".join(parts))


def _wrapper(paths: list[str]) -> str:
    """The folder path that all entries share, with a final slash. It stops before any hidden folder."""
    shared = posixpath.commonpath([posixpath.dirname(path) for path in paths] or [""])
    return "".join(f"{part}/" for part in takewhile(lambda part: part[:1] not in ("", "."), shared.split("/")))


def _on_disk(path: Path) -> IO[bytes]:
    return path.open("rb")


@contextmanager
def _rewound(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    stream.seek(0)
    yield stream
