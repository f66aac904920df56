import secrets
from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from accounts.addresses import absolute
from accounts.models import User
from accounts.services import add_verified_user
from oneself_site.demo.life import fill
from oneself_site.management.operator import OperatorCommand


class Command(OperatorCommand):
    help = "Fill an account with a made-up person. It is made if need be, and must otherwise be empty."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("handle", nargs="?", default="demo")

    def handle(self, *args: Any, handle: str, **options: Any) -> None:
        handle, password = handle.strip().lower(), secrets.token_urlsafe(12)
        existing = User.objects.filter(handle=handle).first()
        with transaction.atomic():
            fill(existing or add_verified_user(handle=handle, email=f"{handle}@example.com", password=password))
        self.stdout.write(f"{handle} is now Ada Example, who is made up. Sign in at {absolute('/app/')}")
        if existing is None:
            self.stdout.write(f"Handle:   {handle}\nPassword: {password}")
