import warnings
from typing import Any

from celery import signals
from celery.exceptions import SecurityWarning
from django.core.management.base import CommandParser

from contexts.search.embedding import warm_up
from oneself_site.celery import app
from oneself_site.management.processes import ProcessCommand
from oneself_site.queues import QUEUES


class Command(ProcessCommand):
    help = "Runs one Celery worker and nothing else. `up` runs everything."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queues", nargs="+", choices=QUEUES)
        parser.add_argument("--processes", type=int, default=1, help="how many jobs to do at once")

    def handle(self, *, queues: list[str], processes: int, **options: Any) -> None:
        # It concerns running as root with pickled messages, and ours are JSON.
        warnings.simplefilter("ignore", SecurityWarning)
        if "embedding" in queues:
            signals.worker_process_init.connect(lambda **_arguments: warm_up(), weak=False)
        pool = ["--pool=solo"] if processes == 1 else ["--pool=prefork", f"--concurrency={processes}"]
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.start(["--quiet", "worker", f"--queues={','.join(queues)}", *pool, *alone])
