"""Redis as requests use it. They go on without it, so they give up quickly."""

from collections.abc import Callable
from functools import cache
from typing import Any

import redis
from django.conf import settings
from redis.backoff import NoBackoff
from redis.retry import Retry

from accounts.deadlines import CircuitBreaker

TIMEOUT_SECONDS = 0.25

breaker = CircuitBreaker(seconds=3)


def ask(command: Callable[[redis.Redis], Any]) -> Any:
    """The command's answer, or None if Redis gave none."""
    if breaker.is_open:
        return None
    try:
        return command(client())
    except redis.RedisError as error:
        if isinstance(error, redis.TimeoutError):
            breaker.trip()
        return None


def client() -> redis.Redis:
    return _client(settings.REDIS_URL)


@cache
def _client(url: str) -> redis.Redis:
    return redis.Redis.from_url(
        url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS, retry=Retry(NoBackoff(), 1)
    )
