"""`oneself sync`: keeps a folder of Markdown in sync with an account. It runs on the person's own computer."""

import argparse
import os
import sys
from pathlib import Path

from filelock import FileLock, Timeout

from oneself_site.sync.folder import Folder, State
from oneself_site.sync.gitignore import ignore_every_page, unignore_public_pages
from oneself_site.sync.reconcile import Reconciler, Report
from oneself_site.sync.remote import Remote, SyncError

IN_SYNC, NEEDS_ATTENTION, FAILED = 0, 1, 2


def main(argv: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    key = os.environ.get("ONESELF_KEY", "").strip()
    if not key or not (key.isascii() and key.isprintable()):
        parser.error("put an API key in ONESELF_KEY. You can make one on your Connections page.")
    report = Report(sys.stdout)
    try:
        folder = Folder(options.folder)
        with FileLock(folder.lock_path, timeout=0):
            _sync(folder, options, key, report)
    except Timeout:
        sys.stderr.write("Another `oneself sync` is at work in this folder. Wait for it to end.\n")
        return FAILED
    except (SyncError, OSError) as error:
        sys.stderr.write(f"{error}\n")
        return FAILED
    report.conclude()
    return NEEDS_ATTENTION if report.problems else IN_SYNC


def _sync(folder: Folder, options: argparse.Namespace, key: str, report: Report) -> None:
    state = folder.load_state()
    if options.private_repo is not None:
        state.private_repo = options.private_repo
    url = options.url or state.url
    if not url:
        raise SyncError("Give the address of your OneSelf with --url. It is remembered for the next run.")
    try:
        with Remote(url, key) as remote:
            _bind(state, url=url, handle=remote.handle())
            # Ignore first, so that `git add` cannot pick up a private page during the run or after a crash.
            ignore_every_page(folder, state)
            Reconciler(folder, remote, state, report, may_delete=options.delete).run()
    finally:
        # If the first run never reached the account, leave the repository unchanged.
        if state.handle:
            folder.save_state(state)
            unignore_public_pages(folder, state, report)


def _bind(state: State, *, url: str, handle: str) -> None:
    if state.pages and state.handle != handle:
        raise SyncError(
            f"This folder is in step with “{state.handle}”, and the key is for “{handle}”. Use another folder."
        )
    state.url, state.handle = url, handle


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="oneself sync",
        description="Keep a folder of pages (SOURCE/SLUG.md) in step with your account. The key is in ONESELF_KEY.",
    )
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--url", help="the address of your OneSelf; remembered")
    parser.add_argument("--delete", action="store_true", help="delete on one side what was deleted on the other")
    parser.add_argument(
        "--private-repo",
        action=argparse.BooleanOptionalAction,
        help="let git take every page, not only the public ones; remembered",
    )
    return parser
