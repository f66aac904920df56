"""Limits on how often something may happen, shared by every process."""

import time

from django.core.cache import cache as database_cache
from django.utils.translation import gettext as _

from accounts import redis_client
from accounts.errors import RateLimited


def count_call(key: str, *, limit: int, seconds: int = 60) -> None:
    """Count in Redis, and refuse past `limit`. A limit of 0 is off, and so is any while Redis is down."""
    if not limit:
        return
    window = _window(key, seconds)
    count = redis_client.ask(lambda redis: redis.incr(window)) or 0
    if count == 1:
        redis_client.ask(lambda redis: redis.expire(window, seconds))
    if count > limit:
        raise _too_many(limit, seconds)


def count_attempt(key: str, *, limit: int, seconds: int) -> None:
    """Count in the database: for guesses and other limits that must hold while Redis is down.

    Call it outside a transaction, or a refusal would roll the count back.
    """
    if not limit:
        return
    window = _window(key, seconds)
    # Each attempt claims one numbered slot. `add` is atomic in the database cache, and `incr` is not.
    slots = [f"{window}:{number}" for number in range(limit)]
    taken = database_cache.get_many(slots)
    if not any(database_cache.add(slot, True, seconds) for slot in slots if slot not in taken):
        raise _too_many(limit, seconds)


def _window(key: str, seconds: int) -> str:
    return f"limit:{key}:{int(time.time()) // seconds}"


def _too_many(limit: int, seconds: int) -> RateLimited:
    wait = seconds - int(time.time()) % seconds
    return RateLimited(
        _("The limit is %(limit)s requests in %(seconds)s seconds. Try again in %(wait)s seconds.")
        % {"limit": limit, "seconds": seconds, "wait": wait},
        retry_after=wait,
    )
