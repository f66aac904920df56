"""A pytest plugin: real uvicorn and Celery processes on the test database."""

import itertools
import os
import socket
import sys
from contextlib import contextmanager
from dataclasses import dataclass, field

import httpx2
import pytest

from oneself_site.local.processes import Child
from oneself_site.queues import QUEUES
from tests.support.services import CHECKOUT

# Number 0 belongs to the test process, so no worker ever takes a job that an in-process test sent.
_redis_numbers = itertools.cycle(range(2, 16))
_child_numbers = itertools.count(1)


@dataclass
class Live:
    url: str
    environment: dict
    servers: list = field(default_factory=list)
    workers: list = field(default_factory=list)
    schedulers: list = field(default_factory=list)

    @property
    def children(self):
        return self.servers + self.workers + self.schedulers

    @property
    def redis_url(self):
        return self.environment["REDIS_URL"]

    def logs(self):
        return "\n".join(child.log.read_text() for child in self.children)


@contextmanager
def serving(layout, *, servers=1, workers=0, worker_threads=3, scheduler=False, **environment):
    """Runs `servers` web processes behind one port, and `workers` workers that take every queue."""
    with socket.create_server(("127.0.0.1", 0), backlog=512) as listener:
        url = f"http://localhost:{listener.getsockname()[1]}"
        defaults = {"ONESELF_ORIGIN": url, "REDIS_URL": layout.redis_url(number=next(_redis_numbers))}
        live = Live(url, {**os.environ, "PYTHONPATH": str(CHECKOUT), **defaults, **environment})
        live.servers = [_server(layout, live, listener) for _ in range(servers)]
        live.workers = [_worker(layout, live, worker_threads) for _ in range(workers)]
        live.schedulers = [_child(layout, live, "scheduler", ["oneself_site", "scheduler"])] if scheduler else []
        try:
            for child in live.children:
                child.start()
            for server in live.servers:
                server.wait_until(lambda server=server: "startup complete" in server.log.read_text())
            if servers:
                # Django imports its views on the first request, which no test should have to wait for.
                httpx2.get(f"{url}/healthz", timeout=120, trust_env=False)
            yield live
        finally:
            for child in live.children:
                child.kill()


@pytest.fixture(scope="session")
def start_live(services):
    """`with start_live(servers=2, workers=1, ONESELF_CALLS_PER_MINUTE="5") as live: ...`"""
    return lambda **options: serving(services, **options)


@pytest.fixture(scope="session")
def live(services):
    """One web process and one worker, with no scheduler. Ask for `db` too to use models in the test."""
    with serving(services, workers=1, REDIS_URL=services.redis_url(number=1)) as running:
        yield running


def _server(layout, live, listener):
    descriptor = listener.fileno()
    arguments = ["oneself_site", "serve", f"--fd={descriptor}"]
    return _child(layout, live, "web", arguments, pass_fds=[descriptor])


def _worker(layout, live, threads):
    return _child(layout, live, "worker", ["oneself_site", "worker", *QUEUES, f"--threads={threads}"])


def _child(layout, live, kind, arguments, **popen_options):
    name = f"{kind}-{next(_child_numbers)}"
    return Child(
        name=name,
        command=[sys.executable, "-m", *arguments],
        pid_folder=layout.run,
        log=layout.logs / f"{name}.log",
        environment=live.environment,
        popen_options={"cwd": CHECKOUT, **popen_options},
    )
