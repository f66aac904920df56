"""A first-come, first-served queue that lets a few requests run at once, across all web processes.

A request waits in its own process first, and then in Redis. While Redis is down, each process keeps the limit alone.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache
from typing import Any, NoReturn

from django.conf import settings
from redis import RedisError
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from accounts.deadlines import CircuitBreaker
from accounts.redis_client import TIMEOUT_SECONDS

POLL_SECONDS = 0.02
# A ticket that is not renewed, because its process died, leaves the queue after this long.
LEASE_SECONDS = 3

# Drops expired tickets, renews this one, and returns how many are ahead of it.
_RENEW = """
    local queue, leases, ticket, lease, joining = KEYS[1], KEYS[2], ARGV[1], ARGV[2], ARGV[3] == '1'
    local time = redis.call('TIME')
    local now = time[1] + time[2] / 1e6
    for _, expired in ipairs(redis.call('ZRANGEBYSCORE', leases, 0, now)) do
        redis.call('ZREM', queue, expired)
        redis.call('ZREM', leases, expired)
    end
    if joining then redis.call('ZADD', queue, 'NX', now, ticket) end
    redis.call('ZADD', leases, now + lease, ticket)
    redis.call('EXPIRE', queue, lease)
    redis.call('EXPIRE', leases, lease)
    return redis.call('ZRANK', queue, ticket)
"""

_breaker = CircuitBreaker(seconds=3)


class NoTurn(Exception):
    """The turn did not come in time."""


class Queue:
    def __init__(self, name: str, *, at_once: int) -> None:
        self._key, self._at_once = f"turns:{name}", at_once
        self._in_process = asyncio.Semaphore(at_once)

    @asynccontextmanager
    async def turn(self, *, wait_seconds: float) -> AsyncIterator[None]:
        ticket = secrets.token_hex(8)
        async with AsyncExitStack() as stack:
            try:
                async with asyncio.timeout(wait_seconds):
                    await stack.enter_async_context(self._in_process)
                    stack.push_async_callback(_ask_redis, lambda redis: redis.zrem(self._key, ticket))
                    while await self._renew(ticket, joining=True) >= self._at_once:
                        await asyncio.sleep(POLL_SECONDS)
            except TimeoutError:
                raise NoTurn from None
            stack.callback(asyncio.create_task(self._keep_renewing(ticket)).cancel)
            yield

    async def _keep_renewing(self, ticket: str) -> NoReturn:
        while True:
            await asyncio.sleep(LEASE_SECONDS / 3)
            await self._renew(ticket, joining=False)

    async def _renew(self, ticket: str, *, joining: bool) -> int:
        arguments = (self._key, f"{self._key}:leases", ticket, LEASE_SECONDS, int(joining))
        return await _ask_redis(lambda redis: redis.eval(_RENEW, 2, *arguments)) or 0


async def _ask_redis(command: Callable[[Redis], Awaitable[Any]]) -> Any:
    """The command's answer, or None if Redis gave none."""
    if _breaker.is_open:
        return None
    try:
        return await command(_client(settings.REDIS_URL, asyncio.get_running_loop()))
    except RedisError:
        _breaker.trip()
        return None


@cache
def _client(url: str, _loop: asyncio.AbstractEventLoop) -> Redis:
    """One for each event loop, which its connections belong to."""
    return Redis.from_url(
        url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS, retry=Retry(NoBackoff(), 1)
    )
