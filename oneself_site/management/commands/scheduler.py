from typing import Any

from oneself_site.celery import run_scheduler
from oneself_site.management.processes import ProcessCommand


class Command(ProcessCommand):
    help = "Runs Celery's scheduler, which starts the sweep and the purge. An instance needs one."

    def handle(self, **options: Any) -> None:
        run_scheduler()
