"""Agents that never stop writing, and that send a call again until it is acknowledged."""

import base64
import itertools
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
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
    # `unavailable` for a clean refusal, `cut off` for no answer, and otherwise what came back.
    how: str


class Traffic:
    """One writer for each operation. Each takes turns among the web processes, and between REST and MCP."""

    def __init__(self, urls, key):
        self.stage = "start"
        self.acknowledged = defaultdict(list)
        self.failures = []
        self._urls, self._key = urls, key
        self._progress, self._ending = threading.Condition(), threading.Event()

    @contextmanager
    def flowing(self):
        with ThreadPoolExecutor(len(WRITES)) as threads:
            writers = [threads.submit(self._write, operation) for operation in WRITES]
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

    def await_failures(self, count):
        goal = len(self.failures) + count
        self._await(lambda: len(self.failures) >= goal)

    def _await(self, condition):
        with self._progress:
            assert self._progress.wait_for(condition, PATIENCE_SECONDS), f"{self.stage}: stuck at {self.failures[-5:]}"

    def _write(self, operation):
        routes = itertools.cycle(itertools.product((RestAgent, McpAgent), self._urls))
        while not self._ending.wait(PAUSE_SECONDS):
            mark = f"{operation.replace('_', '')}{len(self.acknowledged[operation]):04}"
            protocol, url = next(routes)
            with httpx2.Client(base_url=url, timeout=PATIENCE_SECONDS, trust_env=False) as http:
                how = _attempt(protocol(http, self._key), operation, WRITES[operation](mark))
            with self._progress:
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
    return f"{agent.response.status_code} {answer}"
