"""The bridge from the event loop to Django's blocking code."""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.db import close_old_connections

from agent_api.invoke import outage_refusals

P = ParamSpec("P")
T = TypeVar("T")

_executor = ThreadPoolExecutor(settings.ONESELF_MCP_THREADS, thread_name_prefix="mcp")


async def in_thread(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Unlike `sync_to_async`, this hands the connection back each time, and so outlives a database restart."""

    def run() -> T:
        try:
            with outage_refusals():
                return function(*args, **kwargs)
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(_executor, contextvars.copy_context().run, run)
