from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from oneself_site.backups.archive import CHECKSUMS_MATCH, TRIAL_PASSED, BackupError, verified
from oneself_site.backups.restore import restore_backup, trial_restore
from oneself_site.local.instance import services_even_if_stopped


class Command(BaseCommand):
    help = "Verifies a file made by `backup`, and restores it into an empty instance."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        mode = parser.add_mutually_exclusive_group()
        mode.add_argument("--replace", action="store_true", help="erase everything that the instance holds")
        mode.add_argument("--check", action="store_true", help="only verify the checksums")
        mode.add_argument("--trial", action="store_true", help="only restore it into a scratch database")

    def handle(self, *, file: Path, replace: bool, check: bool, trial: bool, **options: Any) -> None:
        try:
            if check:
                with verified(file) as (_archive, manifest):
                    self.stdout.write(f"{file} is intact: {manifest.summary}.\n{CHECKSUMS_MATCH}")
                return
            with services_even_if_stopped():
                manifest = trial_restore(file) if trial else restore_backup(file, replace=replace)
        except BackupError as error:
            raise CommandError(error) from error
        if trial:
            self.stdout.write(f"{file} restores: {manifest.summary}.\n{TRIAL_PASSED}")
        else:
            self.stdout.write(f"Restored {manifest.summary}. Start OneSelf, then run `oneself doctor`.")
