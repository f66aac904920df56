"""Background work that is never lost.

A `Job` row is written in the transaction that makes the work necessary. Celery only tells a worker about it:
whatever message the broker drops, `resend_overdue` sends again.

On each queue, one owner's jobs run one at a time, in the order of `resend_at`. Only the first of them has a message.
When it ends, the message for the next goes to the back of the queue, so that owners take turns.
"""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import cache

import psycopg
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F
from django.utils import timezone

from accounts import broker, prepared
from accounts.errors import Unavailable
from accounts.models import Job
from accounts.old_job_names import OLD_JOB_NAMES

RESEND_AFTER = timedelta(seconds=15)
LONGEST_BACKOFF = timedelta(minutes=15)
# A job that is due later than this is left to the sweep.
LONGEST_COUNTDOWN = timedelta(seconds=10)

Handler = Callable[[int, str], None]


class NotYet(Exception):
    """Something that the work needs is absent for now. The job is tried again after `RESEND_AFTER`."""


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
        """Queue this work. Asking again before it starts adds nothing; asking while it runs repeats it."""
        now = timezone.now()
        ((revision,),) = prepared.run(
            """
            INSERT INTO accounts_job (owner_id, task, key, queue, revision, failures, created_at, resend_at)
            VALUES (%s, %s, %s, %s, 1, 0, %s, %s)
            ON CONFLICT (owner_id, task, key) DO UPDATE SET revision = accounts_job.revision + 1
            RETURNING revision
            """,
            [owner_id, self.name, key, self.queue, now, now + timedelta(seconds=self.delay)],
        )
        if revision == 1:
            # Robust, because the write has succeeded by then, whatever becomes of the message.
            transaction.on_commit(lambda: _send_next(owner_id, self.queue), robust=True)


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


def run(job_id: int, turn: int | None = None) -> None:
    """Run a job once, unless it is done or its owner has one running on that queue.

    A message names the job's `turn`, which each run raises. So of two copies of a message, only the first counts.
    """
    current = Job.objects.filter(pk=job_id, **({} if turn is None else {"turn": turn}))
    if not (job := current.first()):
        return
    is_ours = False
    try:
        with _worker_slot(job.owner_id, job.queue) as is_ours:
            # Read again, because another worker may have run it before the slot came free.
            if is_ours and (latest := current.first()):
                _run_turn(latest)
    finally:
        if is_ours:
            _send_next(job.owner_id, job.queue)


def _run_turn(job: Job) -> None:
    try:
        work = work_named(job.task)
        work.handler(job.owner_id, job.key)
    except NotYet:
        _run_again(job, after=RESEND_AFTER, failures=job.failures)
    except Exception as error:
        # An outage is not the job's fault, and backing off would delay it long after the service is back.
        backoff = min(RESEND_AFTER * 2 ** min(job.failures, 10), LONGEST_BACKOFF)
        _run_again(job, after=RESEND_AFTER if _is_outage(error) else backoff, failures=job.failures + 1)
        raise
    else:
        finished, _by_model = Job.objects.filter(pk=job.pk, revision=job.revision).delete()
        if not finished:
            _run_again(job, after=timedelta(seconds=work.delay), failures=0)


def _run_again(job: Job, *, after: timedelta, failures: int) -> None:
    Job.objects.filter(pk=job.pk).update(turn=F("turn") + 1, failures=failures, resend_at=timezone.now() + after)


def _is_outage(error: Exception) -> bool:
    too_slow = isinstance(error.__cause__, psycopg.errors.QueryCanceled)
    return isinstance(error, Unavailable | OperationalError | InterfaceError) and not too_slow


def _send_next(owner_id: int, queue: str) -> None:
    now = timezone.now()
    for job_id, turn, due in prepared.run(
        """
        SELECT id, turn, resend_at FROM accounts_job WHERE owner_id = %s AND queue = %s AND resend_at <= %s
        ORDER BY resend_at, id LIMIT 1
        """,
        [owner_id, queue, now + LONGEST_COUNTDOWN],
    ):
        broker.send(job_id, turn, queue=queue, delay=(due - now).total_seconds())


def resend_overdue() -> None:
    """The sweep: send each owner's next job on each queue, if it is due and is neither running nor in the broker."""
    due = Job.objects.filter(resend_at__lte=timezone.now()).order_by("owner_id", "queue", "resend_at", "pk")
    first_jobs = list(due.distinct("owner_id", "queue").values_list("pk", "turn", "owner_id", "queue"))
    waiting_messages = cache(broker.waiting_messages)
    busy_slots = set(prepared.run(_BUSY_SLOTS, []))
    for job_id, turn, owner_id, queue in first_jobs:
        if _slot_key(owner_id, queue) in busy_slots or broker.message_id(job_id, turn) in waiting_messages(queue):
            continue
        if not broker.send(job_id, turn, queue=queue):
            return


_BUSY_SLOTS = """
    SELECT classid::bigint, objid::bigint FROM pg_locks JOIN pg_database ON database = pg_database.oid
    WHERE locktype = 'advisory' AND datname = current_database()
"""


@contextmanager
def _worker_slot(owner_id: int, queue: str) -> Iterator[bool]:
    """Take the owner's one slot on a queue, if it is free. The lock ends with its connection, if the worker dies."""
    key = _slot_key(owner_id, queue)
    ((locked,),) = prepared.run("SELECT pg_try_advisory_lock(%s::int, %s::int)", key)
    try:
        yield locked
    finally:
        if locked:
            prepared.run("SELECT pg_advisory_unlock(%s::int, %s::int)", key)


def _slot_key(owner_id: int, queue: str) -> tuple[int, int]:
    return zlib.crc32(queue.encode()) % 2**31, owner_id % 2**31
