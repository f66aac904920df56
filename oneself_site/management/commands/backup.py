from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from oneself_site.backups.archive import CHECKSUMS_MATCH, TRIAL_PASSED, BackupError
from oneself_site.backups.create import take_backup
from oneself_site.backups.restore import trial_restore
from oneself_site.local.instance import services_even_if_stopped


class Command(BaseCommand):
    help = (
        "Copies the database and the stored files to one file, and verifies its checksums. The instance can be in use."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="where to write it, such as oneself-backup.zip")
        parser.add_argument("--trial", action="store_true", help="also restore it into a scratch database")

    def handle(self, *, file: Path, trial: bool, **options: Any) -> None:
        try:
            with services_even_if_stopped():
                manifest = take_backup(file)
                self.stdout.write(f"Wrote and verified {file}: {manifest.summary}.")
                if trial:
                    trial_restore(file)
        except BackupError as error:
            raise CommandError(error) from error
        self.stdout.write(TRIAL_PASSED if trial else CHECKSUMS_MATCH)
