"""The Celery messages that tell workers about jobs. Any of them may be lost: the sweep sends it again."""

import json
import logging
import time
from typing import cast

from celery import current_app
from kombu.exceptions import KombuError
from redis import RedisError

from accounts import redis_client
from accounts.deadlines import CircuitBreaker

logger = logging.getLogger(__name__)

SLOW_FAILURE_SECONDS = 0.5

_breaker = CircuitBreaker(seconds=5)


def message_id(job_id: int, turn: int) -> str:
    return f"job-{job_id}-{turn}"


def send(job_id: int, turn: int, *, queue: str, delay: float = 0) -> bool:
    """Returns whether the broker took the message."""
    if _breaker.is_open:
        return False
    started = time.monotonic()
    try:
        current_app.send_task(
            "accounts.tasks.run_job",
            [job_id, turn],
            task_id=message_id(job_id, turn),
            queue=queue,
            countdown=delay if delay > 0 else None,
            retry=False,
            ignore_result=True,
        )
    except (KombuError, RedisError, OSError):
        logger.warning("The broker is unreachable; job %s waits for the sweep.", job_id)
        if time.monotonic() - started > SLOW_FAILURE_SECONDS:
            _breaker.trip()
        return False
    return True


def waiting_messages(queue: str) -> set[str]:
    """The ids of the messages that no worker has taken yet. Celery keeps a queue as a Redis list."""
    messages = cast(list[bytes], redis_client.client().lrange(queue, 0, -1))
    return {json.loads(message)["headers"]["id"] for message in messages}
