"""What the commands that run one long-lived process have in common."""

from typing import Any

from django.core.management.base import BaseCommand
from django.db import connection


class ProcessCommand(BaseCommand):
    # The checks import every view, which would cost each worker memory for nothing.
    requires_system_checks = ()

    def execute(self, *args: Any, **options: Any) -> str | None:
        # A wrong password or an unsafe role should stop the start, not each request after it.
        connection.ensure_connection()
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]
        return super().execute(*args, **options)
