from argparse import ArgumentParser
from pathlib import PurePosixPath
from typing import Any

from django.core.management import call_command
from django.core.management.base import CommandError

from accounts.errors import Conflict, Invalid
from accounts.models import User
from contexts.features.vault.services.rebuild import rebuild, stored_accounts
from oneself_site.management.operator import OperatorCommand


class Command(OperatorCommand):
    help = "After the database is lost, make accounts and their content again from storage. Others are left alone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("handles", nargs="*", metavar="HANDLE", help="only these accounts")
        parser.add_argument("--skip-damaged", action="store_true", help="give up items that cannot be read")
        parser.add_argument("--merge", action="store_true", help="import into the newer account of each HANDLE")

    def handle(self, *args: Any, handles: list[str], skip_damaged: bool, merge: bool, **options: Any) -> None:
        if merge and not handles:
            raise CommandError("--merge hands one account's content to another, so it needs a HANDLE.")
        call_command("migrate", verbosity=0)
        wanted = {handle.lower() for handle in handles}
        folders = [folder for folder in stored_accounts() if not wanted or PurePosixPath(folder).stem in wanted]
        unstored = wanted - {PurePosixPath(folder).stem for folder in folders}
        if unknown := unstored.difference(User.objects.filter(handle__in=unstored).values_list("handle", flat=True)):
            raise CommandError(f"Storage has no account “{min(unknown)}”. Check the handle and ONESELF_STORAGE_URL.")
        done = failed = 0
        for folder in folders:
            try:
                rebuilt = rebuild(folder, skip_damaged=skip_damaged, merge=merge)
            except (Conflict, Invalid) as refusal:
                failed += 1
                self.stderr.write(f"{folder} was not rebuilt. {refusal.message}")
                continue
            if rebuilt:
                done += 1
                self.stdout.write("\n  skipped ".join([f"{rebuilt.handle}: {rebuilt.items} items", *rebuilt.skipped]))
        self.stdout.write(self._next_step(done, merge))
        if failed:
            raise CommandError(f"Accounts not rebuilt: {failed}.")

    def _next_step(self, done: int, merge: bool) -> str:
        if not done:
            return "No account was rebuilt. Those that the database has are left alone."
        if merge:
            return "The old folders under accounts/ are still in storage. Remove them once the owners have looked."
        return (
            f"Accounts rebuilt: {done}. Embeddings and the text of files follow in the background.\n"
            "They have no passwords. Owners use “Forgot your password?”, or run `oneself changepassword HANDLE`."
        )
