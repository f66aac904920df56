"""Keeps all but public pages out of git.

The rules ignore everything and then name the exceptions. A list of the private pages would publish
their names, and would miss a page that was written since the last run.
"""

import os
import re
import shutil
import subprocess
import unicodedata
from pathlib import Path

from contexts import grammar
from oneself_site.sync.folder import Folder, State
from oneself_site.sync.reconcile import Report, page_text
from oneself_site.sync.remote import PageError, SyncError, digest

_START = "# oneself sync: from here to the next mark is rewritten on every run."
_END = "# oneself sync: end."
_BLOCK = re.compile(f"{re.escape(_START)}.*?{re.escape(_END)}\r?\n?".encode(), re.DOTALL)
_IGNORE_PAGES = ["/*/*", "/*.md", "!/README.md", "!/LICENSE.md", "!/.github/*"]


def ignore_every_page(folder: Folder, state: State) -> None:
    _write_block(folder, [] if state.private_repo else _IGNORE_PAGES)


def unignore_public_pages(folder: Folder, state: State, report: Report) -> None:
    if not state.private_repo:
        shared = _shared_files(folder, state, report)
        _write_block(folder, [*_IGNORE_PAGES, *(f"!/{name}" for name in sorted(shared))])
        _untrack(folder, shared, report)


def _shared_files(folder: Folder, state: State, report: Report) -> set[str]:
    """The files that git may track: public in the account, and in their local text too."""
    files = folder.files(on_problem=lambda _name, _detail: None)
    shared = set()
    for page, path in ((page, files[page]) for page in state.public if page in files):
        try:
            data = path.read_bytes()
            document = grammar.parse(page_text(data), slug=path.stem)
        except (PageError, grammar.GrammarError, OSError):
            continue
        # A key with a tier ceiling gets no tier in the text, so an unedited file has the tier that the account gave.
        synced = state.pages.get(page)
        was_synced_as_public = synced and synced.tier == "public" and synced.file_hash == digest(data)
        if document.tier != "public" and not was_synced_as_public:
            continue
        if document.comments or any(fact.quote for fact in document.facts):
            detail = "It is public, but its comments or quotes are not, so git ignores it."
            report.say("ignored", folder.name(path), detail)
        else:
            # On macOS, git sees a name in NFC whichever form the disk holds.
            shared.add(unicodedata.normalize("NFC", folder.name(path)))
    return shared


def _write_block(folder: Folder, rules: list[str]) -> None:
    path = folder.root / ".gitignore"
    old = path.read_bytes() if path.exists() else b""
    theirs = _BLOCK.sub(b"", old)
    if theirs and not theirs.endswith(b"\n"):
        theirs += b"\n"
    # Ours goes last, because the last matching rule wins.
    new = theirs + "\n".join([_START, *rules, _END, ""]).encode()
    if new != old:
        folder.write(path, new)


def _untrack(folder: Folder, shared: set[str], report: Report) -> None:
    """Removes private pages from git's index, because .gitignore does not apply to tracked files."""
    if not shutil.which("git") or _git(folder.root, "rev-parse").returncode:
        return
    tracked = os.fsdecode(_git(folder.root, "ls-files", "-z").stdout).split("\0")
    names = [name for name in tracked if re.fullmatch(r"[^./][^/]*/[^/]+\.md", name, re.IGNORECASE)]
    names = [name for name in names if unicodedata.normalize("NFC", name) not in shared]
    if not names:
        return
    removal = _git(folder.root, "update-index", "--force-remove", "-z", "--stdin", names="\0".join(names))
    if removal.returncode:
        raise SyncError(f"Git still follows pages that are not public: {os.fsdecode(removal.stderr).strip()}")
    for name in names:
        report.say("untracked", name, "Git no longer follows it. Earlier commits still hold its earlier text.")


def _git(root: Path, *arguments: str, names: str = "") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", *arguments], cwd=root, input=os.fsencode(names), capture_output=True, check=False)
