"""Finds which side of each page has changed since the last run, and copies the change to the other side."""

from collections import Counter
from pathlib import Path
from typing import Any, TextIO

from contexts import grammar
from contexts.core.encoding import NotText, decode_text
from oneself_site.sync.folder import Folder, State, Synced
from oneself_site.sync.remote import PageError, Remote, RemotePage, digest


class Report:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._counts: Counter[str] = Counter()
        self.problems = 0

    def say(self, what: str, name: str, detail: str = "") -> None:
        self._counts[what] += 1
        line, encoding = f"{what:<10} {name}{': ' if detail else ''}{detail}\n", self._stream.encoding or "utf-8"
        self._stream.write(line.encode(encoding, "backslashreplace").decode(encoding))

    def problem(self, name: str, detail: str, *, what: str = "skipped") -> None:
        self.problems += 1
        self.say(what, name, detail)

    def conclude(self) -> None:
        totals = ", ".join(f"{count} {what}" for what, count in self._counts.items())
        self._stream.write(f"{totals or 'Already in step'}.\n")


class Reconciler:
    def __init__(self, folder: Folder, remote: Remote, state: State, report: Report, *, may_delete: bool) -> None:
        self.folder = folder
        self.remote = remote
        self.state = state
        self.report = report
        self.may_delete = may_delete
        self.public: set[str] = set()

    def run(self) -> None:
        listed = dict(self.remote.pages())
        files = self.folder.files(self.report.problem)
        self.public = {page for page, entry in listed.items() if entry.tier == "public"}
        try:
            for page in sorted(listed.keys() | files.keys() | self.state.pages.keys()):
                try:
                    self._reconcile(page, files.get(page), listed.get(page))
                except (PageError, OSError) as error:
                    self.report.problem(f"{page}.md", str(error))
        finally:
            self.state.public = sorted(self.public)

    def _reconcile(self, page: str, path: Path | None, listed: RemotePage | None) -> None:
        synced = self.state.pages.get(page)
        if path is None:
            self._missing_locally(page, listed, synced)
            return
        data = path.read_bytes()
        changed_locally = synced is None or digest(data) != synced.file_hash
        if listed is None:
            self._missing_remotely(page, path, data, changed_locally=changed_locally)
        elif digest(data) == listed.hash:
            self._mark_synced(page, Synced(listed.hash, listed.hash, listed.tier))
        elif synced is None or synced.page_hash != listed.hash:
            self._download(page, path, synced)
        elif changed_locally:
            self._upload(page, path, data, replacing=listed.hash)

    def _missing_locally(self, page: str, listed: RemotePage | None, synced: Synced | None) -> None:
        if listed is None:
            del self.state.pages[page]
            return
        path = self.folder.path_for(page)
        if synced is None or synced.page_hash != listed.hash:
            self._download(page, path, None)
        elif not self.may_delete:
            self._download(page, path, None, note="It was missing here. To delete a page, run sync with --delete.")
        elif self.remote.get(page)[1].hash != synced.page_hash:
            self._download(page, path, None)
        elif self._took_effect(page, self.remote.delete(page)):
            del self.state.pages[page]
            self.report.say("deleted", f"{page}.md", "It is in the account's trash.")

    def _missing_remotely(self, page: str, path: Path, data: bytes, *, changed_locally: bool) -> None:
        if changed_locally:
            self._upload(page, path, data, replacing="")
        elif self.may_delete:
            path.unlink()
            del self.state.pages[page]
            self.report.say("deleted", self.folder.name(path), "It is no longer in the account.")
        else:
            detail = "The account no longer shows it. Delete the file, or edit it to send it again."
            self.report.say("kept", self.folder.name(path), detail)

    def _download(self, page: str, path: Path, synced: Synced | None, *, note: str = "") -> None:
        data, listed = self.remote.get(page)
        # Hash the file after the download, because the person may have saved it meanwhile.
        here = digest(path.read_bytes()) if path.exists() else None
        if here in (None, listed.hash, synced and synced.file_hash):
            self.report.say("downloaded", self.folder.name(path), note)
        else:
            copy = self.folder.rename_as_conflict(path)
            detail = f"Both sides changed. It now has the account's text, and yours is in {copy.name}."
            self.report.problem(self.folder.name(path), detail, what="conflict")
        self.folder.write(path, data)
        self._mark_synced(page, Synced(listed.hash, listed.hash, listed.tier))

    def _upload(self, page: str, path: Path, data: bytes, *, replacing: str) -> None:
        text = page_text(data)
        try:
            answer = self.remote.put(page, text, replacing=replacing)
        except PageError as error:
            if error.code != "conflict":
                raise
            self._download(page, path, self.state.pages.get(page) if replacing else None)
            return
        if self._took_effect(page, answer):
            self._mark_synced(page, Synced(digest(data), answer["hash"], grammar.parse(text, slug=path.stem).tier))
            self.report.say("uploaded", self.folder.name(path), " ".join(answer.get("warnings", [])))

    def _took_effect(self, page: str, answer: dict[str, Any]) -> bool:
        if answer["status"] == "pending":
            self.report.say("pending", f"{page}.md", f"Approve it at {answer['approval_url']}")
        elif answer["status"] == "duplicate":
            self.report.problem(f"{page}.md", "You rejected this change in your inbox. Edit the file, or delete it.")
        return answer["status"] in ("saved", "unchanged")

    def _mark_synced(self, page: str, synced: Synced) -> None:
        self.state.pages[page] = synced
        if synced.tier == "public":
            self.public.add(page)
        else:
            self.public.discard(page)


def page_text(data: bytes) -> str:
    """UTF-8 goes byte for byte, with any byte-order mark, so that the file and the page have one hash."""
    try:
        text = decode_text(data)
    except NotText:
        raise PageError("It is not text, or its encoding is damaged. Save it as UTF-8.") from None
    return f"\ufeff{text}" if data.startswith("\ufeff".encode()) else text
