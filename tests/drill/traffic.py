"""Agents that never stop writing, and that send a call again until it is acknowledged."""

import base64
import itertools
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import httpx2

from tests.agents import McpAgent, RestAgent

PAUSE_SECONDS = 0.4
PATIENCE_SECONDS = 180

WRITES = {
    "put_page": lambda mark: {"source": "profile", "slug": mark, "markdown": mark},
    "remember": lambda mark: {"statement": mark},
    "add_timeline_entry": lambda mark: {"source": "career", "slug": "history", "date": "2024", "title": mark},
    "capture_fragment": lambda mark: {"content": mark, "type": "idea"},
    "file_upload": lambda mark: {"filename": f"{mark}.txt", "data_base64": base64.b64encode(mark.encode()).decode()},
}


@dataclass(frozen=True)
class Failure:
    stage: str
    url: str
    operation: str
    # `unavailable` or `busy` for a clean refusal, `cut off` for no answer, and otherwise what came back.
    how: str


class Traffic:
    """One writer for each operation. Each takes turns among the web processes, and between REST and MCP."""

    def __init__(self, urls, key):
        self.stage = "start"
        self.acknowledged = defaultdict(list)
        self.failures = []
        # By stage, the seconds that its slowest call and its slowest `/readyz` took.
        self.slowest_call, self.slowest_probe = defaultdict(float), defaultdict(float)
        self.readiness = defaultdict(set)
        self._urls, self._key = urls, key
        self._progress, self._ending = threading.Condition(), threading.Event()

    @contextmanager
    def flowing(self):
        with ThreadPoolExecutor(len(WRITES) + 1) as threads:
            writers = [threads.submit(self._write, operation) for operation in WRITES]
            writers.append(threads.submit(self._probe))
            try:
                yield self
            finally:
                self._ending.set()
                for writer in writers:
                    writer.result()

    def await_writes(self, count=4, *, but=None):
        """Four writes take a writer through both processes and both protocols."""
        goals = {operation: len(self.acknowledged[operation]) + count for operation in WRITES.keys() - {but}}
        self._await(lambda: all(len(self.acknowledged[operation]) >= goal for operation, goal in goals.items()))

    def await_failures(self, count, *, of=None):
        earlier = len(self.failures)
        self._await(lambda: sum(of in (None, failure.operation) for failure in self.failures[earlier:]) >= count)

    def _await(self, condition):
        with self._progress:
            assert self._progress.wait_for(condition, PATIENCE_SECONDS), f"{self.stage}: stuck at {self.failures[-5:]}"

    def _probe(self):
        urls = itertools.cycle(self._urls)
        with httpx2.Client(timeout=PATIENCE_SECONDS, trust_env=False) as http:
            while not self._ending.wait(PAUSE_SECONDS):
                stage, started = self.stage, time.monotonic()
                with suppress(httpx2.TransportError):
                    self.readiness[stage].add(http.get(f"{next(urls)}/readyz").status_code)
                self.slowest_probe[self.stage] = max(self.slowest_probe[self.stage], time.monotonic() - started)

    def _write(self, operation):
        routes = itertools.cycle(itertools.product((RestAgent, McpAgent), self._urls))
        while not self._ending.wait(PAUSE_SECONDS):
            mark = f"{operation.replace('_', '')}{len(self.acknowledged[operation]):04}"
            protocol, url = next(routes)
            started = time.monotonic()
            with httpx2.Client(base_url=url, timeout=PATIENCE_SECONDS, trust_env=False) as http:
                how = _attempt(protocol(http, self._key), operation, WRITES[operation](mark))
            with self._progress:
                self.slowest_call[self.stage] = max(self.slowest_call[self.stage], time.monotonic() - started)
                if how is None:
                    self.acknowledged[operation].append(mark)
                else:
                    self.failures.append(Failure(self.stage, url, operation, how))
                self._progress.notify_all()


def _attempt(agent, operation, arguments):
    try:
        answer = agent.call(operation, arguments)
    except httpx2.TransportError:
        return "cut off"
    except ValueError:
        return f"{agent.response.status_code}, not JSON"
    if answer.get("status") in ("saved", "unchanged", "duplicate"):
        return None
    # Over MCP, a refusal of the tool itself is a result.
    statuses = (503, 200) if isinstance(agent, McpAgent) else (503,)
    if answer.get("error") == "unavailable" and agent.response.status_code in statuses:
        return "unavailable"
    if answer.get("error") == "rate_limited" and "Retry-After" in agent.response.headers:
        return "busy"
    return f"{agent.response.status_code} {answer}"
