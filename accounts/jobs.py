"""Background work that is never lost.

A `Job` row is written in the transaction that makes the work necessary. Celery only carries the news:
whatever the broker drops, `resend_overdue` sends again.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from celery import current_app
from django.db import transaction
from django.utils import timezone
from kombu.exceptions import KombuError
from redis import RedisError

from accounts import prepared
from accounts.models import Job
from accounts.old_job_names import OLD_JOB_NAMES

logger = logging.getLogger(__name__)

RESEND_AFTER = timedelta(seconds=30)
LONGEST_BACKOFF = timedelta(minutes=15)

Handler = Callable[[int, str], None]


class NotYet(Exception):
    """Something that the work needs is absent for now. The job waits for the next sweep."""


@dataclass(frozen=True)
class Work:
    name: str
    handler: Handler
    queue: str
    delay: float

    @property
    def stored_names(self) -> list[str]:
        """What `Job.task` may hold for this work."""
        return [self.name, *(old for old, name in OLD_JOB_NAMES.items() if name == self.name)]

    def enqueue(self, owner_id: int, key: str = "") -> None:
        """Owe this work. Asking again before it starts adds nothing; asking while it runs repeats it."""
        now = timezone.now()
        ((job_id, revision),) = prepared.run(
            """
            INSERT INTO accounts_job (owner_id, task, key, queue, revision, failures, created_at, resend_at)
            VALUES (%s, %s, %s, %s, 1, 0, %s, %s)
            ON CONFLICT (owner_id, task, key) DO UPDATE SET revision = accounts_job.revision + 1
            RETURNING id, revision
            """,
            [owner_id, self.name, key, self.queue, now, now + RESEND_AFTER],
        )
        if revision == 1:
            transaction.on_commit(partial(_send, job_id, self.queue, self.delay))


_registry: dict[str, Work] = {}


def background(*, name: str, queue: str = "default", delay: float = 0) -> Callable[[Handler], Work]:
    """Make a module-level `handler(owner_id, key)` into work that can be enqueued.

    The handler opens its own scopes and must be safe to repeat. To share a queue fairly, it does one batch
    and enqueues itself for the rest. Queued jobs store `name`, so it must never change. List the handler's
    module in `CELERY_IMPORTS`.
    """

    def register(handler: Handler) -> Work:
        _registry[name] = Work(name, handler, queue, delay)
        return _registry[name]

    return register


def work_named(name: str) -> Work:
    try:
        return _registry[OLD_JOB_NAMES.get(name, name)]
    except KeyError:
        raise LookupError(f"No handler is registered for the job {name}.") from None


def run(job_id: int) -> None:
    """Do a job once, unless it is done or another worker is doing it."""
    with _sole_worker(job_id) as alone:
        job = Job.objects.filter(pk=job_id).first() if alone else None
        if job is None:
            return
        try:
            work = work_named(job.task)
            work.handler(job.owner_id, job.key)
        except NotYet:
            return
        except Exception:
            backoff = min(RESEND_AFTER * 2 ** min(job.failures, 10), LONGEST_BACKOFF)
            Job.objects.filter(pk=job_id).update(failures=job.failures + 1, resend_at=timezone.now() + backoff)
            raise
        finished, _by_model = Job.objects.filter(pk=job_id, revision=job.revision).delete()
    if not finished:
        _send(job_id, job.queue, work.delay)


def resend_overdue() -> None:
    now = timezone.now()
    for job in Job.objects.filter(resend_at__lte=now).order_by("resend_at")[:1000]:
        if not _send(job.pk, job.queue):
            return
        Job.objects.filter(pk=job.pk).update(resend_at=now + RESEND_AFTER)


@contextmanager
def _sole_worker(job_id: int) -> Iterator[bool]:
    # An advisory lock ends with its connection, so a killed worker never holds a job back.
    ((locked,),) = prepared.run("SELECT pg_try_advisory_lock(%s)", [job_id])
    try:
        yield locked
    finally:
        if locked:
            prepared.run("SELECT pg_advisory_unlock(%s)", [job_id])


def _send(job_id: int, queue: str, delay: float = 0) -> bool:
    try:
        current_app.send_task(
            "accounts.tasks.run_job",
            [job_id],
            queue=queue,
            countdown=delay or None,
            retry=False,
            ignore_result=True,
        )
    except (KombuError, RedisError, OSError):
        logger.warning("The broker is unreachable; job %s waits for the sweep.", job_id)
        return False
    return True
