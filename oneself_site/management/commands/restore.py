from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from oneself_site.backups.archive import BackupError, verified
from oneself_site.backups.restore import restore_backup
from oneself_site.local.instance import services_even_if_stopped


class Command(BaseCommand):
    help = "Verifies a file made by `backup`, and restores it into an empty instance."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        mode = parser.add_mutually_exclusive_group()
        mode.add_argument("--replace", action="store_true", help="erase everything that the instance holds")
        mode.add_argument("--check", action="store_true", help="only verify the file")

    def handle(self, *, file: Path, replace: bool, check: bool, **options: Any) -> None:
        try:
            if check:
                with verified(file) as (_archive, manifest):
                    self.stdout.write(f"{file} is intact: {manifest.summary}.")
                return
            with services_even_if_stopped():
                manifest = restore_backup(file, replace=replace)
        except BackupError as error:
            raise CommandError(error) from error
        self.stdout.write(f"Restored {manifest.summary}. Start OneSelf, then run `oneself doctor`.")
