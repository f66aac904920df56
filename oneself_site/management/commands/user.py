import getpass
import sys
from argparse import ArgumentParser
from typing import Any

from accounts.services import add_verified_user
from oneself_site.management.operator import OperatorCommand


class Command(OperatorCommand):
    help = "Make a verified account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_subparsers(dest="action", required=True).add_parser("add", help=self.help)
        add.add_argument("handle")
        add.add_argument("--email", required=True)
        add.add_argument("--password-stdin", action="store_true", help="read the password from standard input")
        add.add_argument("--staff", action="store_true", help="make an administrator of the moderation console")

    def handle(self, *args: Any, handle: str, email: str, password_stdin: bool, staff: bool, **options: Any) -> None:
        password = None
        if password_stdin:
            password = sys.stdin.readline().rstrip("\r\n")
        elif sys.stdin.isatty():
            password = getpass.getpass("Password (leave empty for none): ") or None
        user = add_verified_user(handle=handle, email=email, password=password, staff=staff)
        self.stdout.write(f"Made the account {user.handle}.")
        if password is None:
            self.stdout.write(f"It has no password yet. `oneself changepassword {user.handle}` sets one.")
