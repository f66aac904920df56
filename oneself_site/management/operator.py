"""What the commands that act on an account have in common."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.db import ProgrammingError

from accounts.errors import Refusal
from accounts.models import User
from oneself_site.monitoring.probes import unapplied_migrations


class OperatorCommand(BaseCommand):
    """Turns refusals, and a database that is not migrated, into plain messages."""

    requires_system_checks = ()

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.message) from refusal
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except ProgrammingError as error:
            if unapplied_migrations():
                raise CommandError("The database is behind this version. Run `oneself migrate`.") from error
            raise


def user_named(handle: str) -> User:
    user = User.objects.filter(handle=handle.strip().lower()).first()
    if user is None:
        raise CommandError(f"No account has the handle “{handle}”. `oneself user add` makes one.")
    return user
