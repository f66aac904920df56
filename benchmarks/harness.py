"""A throwaway `oneself up`, its owners, and the MCP SDK's client to call it with.

with running_instance() as instance:
    (ada,) = instance.add_owners(1)
    async with instance.agent(ada) as agent:
        answer = await agent.call("search", query="tea")
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import django
import httpx2
import psutil
import psycopg
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from oneself_site.local.layout import Layout

CHECKOUT = Path(__file__).parents[1]
PATIENCE_SECONDS = 600

# Given as text, because an instance may run another checkout's code.
_SIGN_IN = """
import json, django.test, accounts.models
browser = django.test.Client()
browser.force_login(accounts.models.User.objects.get(pk={id}))
print(json.dumps({{name: morsel.value for name, morsel in browser.cookies.items()}}))
"""


class CallFailed(Exception):
    pass


@dataclass(frozen=True)
class Owner:
    id: int
    handle: str
    # May publish in every source, and sees every tool.
    key: str
    # May only read `profile` and `career`.
    reader_key: str = ""


class Agent:
    """One MCP connection. `timings` holds how many milliseconds each call of each tool took."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.timings: dict[str, list[float]] = defaultdict(list)

    async def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        started = time.perf_counter()
        result = await self.client.call_tool(tool, arguments)
        self.timings[tool].append(1000 * (time.perf_counter() - started))
        if result.is_error:
            raise CallFailed(f"{tool}: {result.content}")
        return result.structured_content or {}

    async def wait_for_embeddings(self, source: str) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (await self.call("sources_status", id=source))["pending_embeddings"]:
                await asyncio.sleep(0.2)


@asynccontextmanager
async def connected(url: str, *, key: str = "") -> AsyncIterator[Agent]:
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        await client.list_tools()
        yield Agent(client)


@dataclass(frozen=True)
class Instance:
    url: str
    layout: Layout
    environment: dict[str, str]
    process: psutil.Process

    def run(self, module: str, *arguments: object) -> str:
        """Run a module against this instance, as in `run("oneself_site", "reindex")`, and return its output."""
        return _run(self.environment, module, *arguments)

    def add_owners(self, count: int) -> list[Owner]:
        return [Owner(**fields) for fields in json.loads(self.run("benchmarks.enrolment", "owners", count))]

    def agent(self, owner: Owner) -> AbstractAsyncContextManager[Agent]:
        return connected(f"{self.url}/u/{owner.handle}/mcp", key=owner.key)

    def cookies(self, owner: Owner) -> dict[str, str]:
        """Those of a browser in which the owner is signed in."""
        cookies: dict[str, str] = json.loads(self.run("django", "shell", "-v0", "-c", _SIGN_IN.format(id=owner.id)))
        return cookies

    def query(self, owner: Owner, sql: str) -> list[Any]:
        """The rows of a query that sees only this owner's."""
        with psycopg.connect(self.layout.database_url()) as connection:
            connection.execute("SELECT set_config('oneself.owner', %s, true)", [str(owner.id)])
            return connection.execute(sql).fetchall()

    def set_up_django(self) -> None:
        """Point this process's Django at the instance. That can be done once, before any import of a model."""
        for name in os.environ.keys() - self.environment.keys():
            del os.environ[name]
        os.environ.update(self.environment)
        django.setup()

    async def wait_for_jobs(self) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS):
            with psycopg.connect(self.layout.database_url(), autocommit=True) as connection:
                while connection.execute("SELECT FROM accounts_job").rowcount:
                    await asyncio.sleep(0.2)

    def megabytes(self) -> dict[str, float]:
        """Memory by program. Where the system can tell, a shared page is counted once and not by each sharer."""
        used: dict[str, float] = defaultdict(float)
        for process in [self.process, *self.process.children(recursive=True)]:
            try:
                memory, name, command = process.memory_full_info(), process.name(), process.cmdline()
            except psutil.NoSuchProcess:
                continue
            program = name if name in ("postgres", "redis-server") else "web" if "serve" in command else "workers"
            used[program] += getattr(memory, "pss", memory.rss) / 1e6
        return used


@contextmanager
def running_instance(checkout: Path = CHECKOUT, /, **settings: str) -> Iterator[Instance]:
    """As a user runs it, durable commits included. Calls are counted toward a limit that is never reached."""
    with tempfile.TemporaryDirectory(prefix="oneself-bench-") as folder:
        environment = {
            **{name: value for name, value in os.environ.items() if not _names_another_instance(name)},
            "DJANGO_SETTINGS_MODULE": "oneself_site.settings",
            "PYTHONPATH": str(checkout),
            "ONESELF_DATA_DIR": folder,
            "ONESELF_CALLS_PER_MINUTE": "1000000",
            **settings,
        }
        _run(environment, "benchmarks.enrolment", "model")
        with started([sys.executable, "-m", "oneself_site", "up", "--port=0"], environment) as up:
            assert up.stdout
            if not any("is running at" in line for line in up.stdout):
                raise SystemExit("OneSelf did not start.")
            layout = Layout(Path(folder).resolve())
            yield Instance(layout.origin.read_text(), layout, environment, psutil.Process(up.pid))


@contextmanager
def bare_server(instance: Instance) -> Iterator[str]:
    """The address of the yardstick, which queries the instance's database."""
    with started([sys.executable, "-m", "benchmarks.bare_server", instance.layout.database_url()]) as server:
        yield next_line(server)


@contextmanager
def started(command: Sequence[object], environment: dict[str, str] | None = None) -> Iterator[subprocess.Popen[str]]:
    """A child process with pipes to its input and output, stopped on the way out."""
    pipe = subprocess.PIPE
    arguments = list(map(str, command))
    folder = (environment or {}).get("PYTHONPATH", CHECKOUT)
    with subprocess.Popen(arguments, cwd=folder, env=environment, stdin=pipe, stdout=pipe, text=True) as child:
        try:
            yield child
        finally:
            child.terminate()
            child.wait()


def next_line(child: subprocess.Popen[str]) -> str:
    if not (line := child.stdout and child.stdout.readline()):
        raise SystemExit(f"{child.args!r} ended early.")
    return line.strip()


def _names_another_instance(variable: str) -> bool:
    return variable in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "ONESELF_STORAGE_URL", "ONESELF_ORIGIN")


def _run(environment: dict[str, str], module: str, *arguments: object) -> str:
    command = [sys.executable, "-m", module, *map(str, arguments)]
    folder = environment["PYTHONPATH"]
    return subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout
