"""The Celery application: `celery --app oneself_site.celery worker`."""

import os

from celery import Celery, beat, signals
from django.conf import settings

from accounts import deadlines

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "oneself_site.settings")
# Django's checks import every view, which a worker has no use for.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("oneself")
app.config_from_object("django.conf:settings", namespace="CELERY")
# The current application is otherwise known only to the thread that imported this module.
app.set_default()


@signals.setup_logging.connect
def keep_djangos_logging(**arguments: object) -> None:
    """That this has a receiver stops Celery from adding handlers of its own, which would not redact."""


@signals.worker_init.connect
def use_worker_deadlines(**arguments: object) -> None:
    deadlines.use(deadlines.WORKER)


def run_scheduler() -> None:
    """Its file remembers when each task last ran, so that a daily one survives restarts."""
    settings.ONESELF_DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    beat.Service(app, schedule_filename=str(settings.ONESELF_DATA_DIR / "schedule")).start()
