from typing import Any

from django.conf import settings

from oneself_site.celery import app
from oneself_site.management.processes import ProcessCommand


class Command(ProcessCommand):
    help = "Runs Celery's scheduler, which starts the sweep and the purge. An instance needs one."

    def handle(self, **options: Any) -> None:
        settings.ONESELF_DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        app.start(["--quiet", "beat", f"--schedule={settings.ONESELF_DATA_DIR / 'schedule'}"])
