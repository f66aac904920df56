"""The local side: pages at `source/slug.md`, and what both sides held after the last run."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from contexts import grammar
from oneself_site.sync.remote import PageError, SyncError, digest

_OWN_FOLDER = ".oneself-sync"
_CONFLICT_COPY = re.compile(r".+\.conflict-[0-9a-f]{8}")


@dataclass(frozen=True)
class Synced:
    """A page's hashes and tier at the last sync. The hashes differ for a file that is not UTF-8."""

    file_hash: str
    page_hash: str
    tier: str = "private"


@dataclass
class State:
    url: str = ""
    handle: str = ""
    private_repo: bool = False
    pages: dict[str, Synced] = field(default_factory=dict)
    public: list[str] = field(default_factory=list)


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._own = root / _OWN_FOLDER
        self._own.mkdir(parents=True, exist_ok=True)
        # The state names every page, so it stays out of git whatever the folder's own .gitignore says.
        (self._own / ".gitignore").write_text("*\n")
        self.lock_path = self._own / "lock"

    def load_state(self) -> State:
        path = self._own / "state.json"
        try:
            saved = json.loads(path.read_bytes())
            return State(**saved | {"pages": {page: Synced(**hashes) for page, hashes in saved["pages"].items()}})
        except FileNotFoundError:
            return State()
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise SyncError(f"{path} is damaged. Delete it and run sync again: no page will be lost.") from error

    def save_state(self, state: State) -> None:
        self.write(self._own / "state.json", json.dumps(asdict(state), indent=1).encode())

    def files(self, on_problem: Callable[[str, str], None]) -> dict[str, Path]:
        """The file of each page. `My Trip.md` is the page `my-trip`, by the account's own rule."""
        found: dict[str, Path] = {}
        # Exact names first, so that `my-trip.md` wins over `My Trip.md`.
        for path in sorted(
            self._markdown(), key=lambda path: (path.name != path.name.lower() or " " in path.name, path)
        ):
            try:
                page = self._page_of(path)
                if found.setdefault(page, path) != path:
                    raise PageError(f"It names the same page as {self.name(found[page])}. Rename one of them.")
            except (PageError, grammar.GrammarError) as error:
                on_problem(self.name(path), str(error))
        return found

    def path_for(self, page: str) -> Path:
        source, _, slug = page.partition("/")
        try:
            path = self.root / grammar.clean_slug(source) / f"{grammar.clean_slug(slug)}.md"
        except grammar.GrammarError as error:
            raise PageError(str(error)) from error
        _refuse_links(path)
        return path

    def name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def write(self, path: Path, data: bytes) -> None:
        """Atomic, so that a crash cannot leave half a page, which the next run would upload as an edit."""
        draft = self._own / "draft"
        with draft.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        path.parent.mkdir(exist_ok=True)
        draft.replace(path)

    def rename_as_conflict(self, path: Path) -> Path:
        return path.replace(path.with_name(f"{path.stem}.conflict-{digest(path.read_bytes())[:8]}.md"))

    def _markdown(self) -> list[Path]:
        paths = self.root.glob("[!.]*/**/*.[mM][dD]")
        return [path for path in paths if "/." not in self.name(path) and not path.is_dir()]

    def _page_of(self, path: Path) -> str:
        if _CONFLICT_COPY.fullmatch(path.stem):
            raise PageError("It holds your side of a conflict. Copy what you want into the page, then delete it.")
        if path.parent.parent != self.root:
            raise PageError("A source has no folders inside it. Move the file up, next to the other pages.")
        _refuse_links(path)
        return f"{grammar.clean_slug(path.parent.name)}/{grammar.clean_slug(path.stem)}"


def _refuse_links(path: Path) -> None:
    if path.is_symlink() or path.parent.is_symlink():
        raise PageError("It is behind a symbolic link, which is never followed. Put the file itself there.")
