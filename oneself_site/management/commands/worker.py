import os
import signal
import threading
import warnings
from typing import Any

from celery import signals
from celery.exceptions import SecurityWarning
from django.core.management.base import CommandParser

from contexts.search.embedding import warm_up
from oneself_site.celery import app, run_scheduler
from oneself_site.management.processes import ProcessCommand
from oneself_site.queues import QUEUES


class Command(ProcessCommand):
    help = "Runs one Celery worker and nothing else. `up` runs everything."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queues", nargs="+", choices=QUEUES)
        at_once = parser.add_mutually_exclusive_group()
        at_once.add_argument("--processes", type=int, default=1, help="do this many jobs at once")
        at_once.add_argument("--threads", type=int, default=1, help="the same, with one copy of the model")
        parser.add_argument("--with-scheduler", action="store_true", help="be the instance's scheduler too")

    def handle(self, *, queues: list[str], processes: int, threads: int, with_scheduler: bool, **options: Any) -> None:
        # Celery's warning about running as root is about pickled messages. Ours are JSON.
        warnings.simplefilter("ignore", SecurityWarning)
        pool = "prefork" if processes > 1 else "threads" if threads > 1 else "solo"
        if "embedding" in queues:
            # Load the model in the child process, because it does not survive a fork.
            started = signals.worker_process_init if pool == "prefork" else signals.worker_ready
            started.connect(lambda **_arguments: warm_up(), weak=False)
        if with_scheduler:
            scheduler = threading.Thread(target=_schedule_or_stop, name="scheduler", daemon=True)
            signals.worker_ready.connect(lambda **_arguments: scheduler.start(), weak=False)
        app.start(
            [
                *("--quiet", "worker", f"--queues={','.join(queues)}"),
                *(f"--pool={pool}", f"--concurrency={max(processes, threads)}"),
                *("--without-gossip", "--without-mingle", "--without-heartbeat"),
            ]
        )


def _schedule_or_stop() -> None:
    try:
        run_scheduler()
    finally:
        # Exit if the scheduler dies, to be restarted. Otherwise we would look healthy while no sweep runs.
        os.kill(os.getpid(), signal.SIGTERM)
