# ruff: noqa: N999  (Django names a command after its module)
import re
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from accounts.tenancy import owner_scope
from contexts.core.access import Access, Tier
from contexts.core.names import clean_name
from contexts.features.imports import selectors, uploads
from contexts.features.imports.models import Import, ImportItem
from contexts.features.imports.selectors import Side
from contexts.features.imports.services.imports import confirm, discard, new_import
from contexts.features.imports.services.preview import make_plan
from contexts.features.imports.services.review import choose_user, widen
from contexts.features.imports.services.run import take_turn
from oneself_site.management.operator import OperatorCommand, user_named

Outcome = ImportItem.Outcome

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Command(OperatorCommand):
    help = "Imports a file, a folder or a ZIP into an account, and reports what it skipped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("handle")
        parser.add_argument("path", type=Path)
        parser.add_argument("--source", default="", help="put everything in this source, and make it if need be")
        parser.add_argument("--user-id", default="", help="which of the people in a mem0 export is the owner")
        parser.add_argument("--private", action="store_true", help="ignore the tiers that an Obsidian vault states")
        parser.add_argument("--dry-run", action="store_true", help="list what would be imported, and change nothing")

    def handle(self, *, handle: str, path: Path, source: str, dry_run: bool, **options: Any) -> None:
        access = Access.of_owner(user_named(handle))
        source = source and clean_name(source)
        self._check(access, path)
        with owner_scope(access.owner.pk):
            job = new_import(access, name=path.resolve().name)
        job.source = source
        try:
            make_plan(job, uploads.opened(job, path))
            if job.status == Import.Status.FAILED:
                raise CommandError(_CONTROL.sub(" ", job.error))
            with owner_scope(access.owner.pk):
                choose_user(job, options["user_id"])
                widen(job, job.rows, widened=not options["private"])
                people = [] if job.chosen_user else selectors.user_ids(job)
            if people:
                names = ", ".join(people[:20])
                self._say(f"warning  It holds the memories of {names}. Each is stored under that name: see --user-id.")
            if not dry_run:
                self._carry_out(access, job)
            self._report(job, dry_run=dry_run)
        finally:
            with owner_scope(access.owner.pk):
                job.refresh_from_db(fields=["status"])
                if job.status not in (Import.Status.RUNNING, Import.Status.DONE):
                    discard(job)

    def _check(self, access: Access, path: Path) -> None:
        try:
            if path.is_dir():
                next(path.iterdir(), None)
            elif path.is_file():
                uploads.require_size(access.owner, path, path.stat().st_size)
            else:
                raise CommandError(f"There is no file or folder at {path}.")
        except OSError as error:
            raise CommandError(f"Cannot read {path}: {error.strerror}.") from error

    def _carry_out(self, access: Access, job: Import) -> None:
        with owner_scope(access.owner.pk):
            if not selectors.tally(job)[Outcome.WAITING]:
                return
            confirm(access, job)
        # A worker joins in if there is one, and finishes the import if this process is stopped.
        while take_turn(access.owner):
            pass

    def _report(self, job: Import, *, dry_run: bool) -> None:
        with owner_scope(job.owner_id):
            tally = selectors.tally(job)
            for warning in job.warnings:
                self._say(f"warning  {warning}")
            for row in job.rows.defer("content").iterator():
                if line := _describe(job, row):
                    self._say(line)
            taken_rows = job.rows.filter(ImportItem.HAS_CONFLICT, outcome__in=(Outcome.WAITING, Outcome.ADDED))
            for this, other in selectors.conflicts_of(job, taken_rows.only("pk")).values():
                self._say(f"conflict {_quoted(this)} may conflict with {_quoted(other)}. Both are kept.")
        taken = tally[Outcome.WAITING] + tally[Outcome.ADDED]
        left_out = tally[Outcome.SKIPPED] + tally[Outcome.UNTICKED]
        verb = "Would import" if dry_run else "Imported"
        self._say(f"{verb} {taken}; {tally[Outcome.KNOWN]} already there; {left_out} skipped.")
        if not taken and not tally[Outcome.KNOWN] and not tally[Outcome.UNTICKED]:
            raise CommandError("Nothing could be imported.")

    def _say(self, line: str) -> None:
        """Escapes control characters from the imported file, and what the terminal cannot encode."""
        encoding = getattr(self.stdout, "encoding", None) or "utf-8"
        self.stdout.write(_CONTROL.sub(" ", line).encode(encoding, "backslashreplace").decode(encoding))


def _describe(job: Import, row: ImportItem) -> str:
    """The item's line in the report. Empty for a private item that was imported unchanged."""
    tier = f" [{Tier(row.tier).slug}, as its file states]" if row.tier < Tier.PRIVATE else ""
    if row.outcome == Outcome.WAITING:
        return f"{row.kind:<8} {job.source or row.source}: {row.title[:200]}{tier} {row.remark}".rstrip()
    if row.outcome == Outcome.ADDED:
        return f"added    {row.origin} as {row.address}{tier} {row.remark}".rstrip() if tier or row.remark else ""
    if row.outcome == Outcome.UNTICKED:
        return f"unticked {row.origin}: “{row.title[:200]}” {row.remark}"
    return f"skipped  {row.origin}: {row.remark}{f' ({row.address})' if row.address else ''}"


def _quoted(side: Side) -> str:
    return f"“{side.text[:200]}”" + (f" (since {side.since})" if side.since else "")
