import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from contexts.features.vault.services.export import export_chunks
from oneself_site.management.operator import OperatorCommand, user_named


class Command(OperatorCommand):
    help = "Write an account's export: its pages, history, notes, choices and files, as a ZIP."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("handle")
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, *args: Any, handle: str, file: Path, **options: Any) -> None:
        owner = user_named(handle)
        try:
            # A failure must not leave half an export, or spoil an earlier one of that name.
            with tempfile.TemporaryDirectory(dir=file.parent, prefix=".oneself-") as folder:
                draft = Path(folder) / "export.zip"
                draft.touch(mode=0o600)
                with draft.open("wb") as output:
                    output.writelines(export_chunks(owner))
                draft.replace(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {file} ({file.stat().st_size:,} bytes).")
