"""What the hooks deliver of each task's needs, how often they interrupt a coding prompt, and how long they take.

The prompts in coding_prompts.txt are model-written, and need nothing personal.
"""

import argparse
import asyncio
import itertools
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import httpx2

from benchmarks.datasets import Life, read_lives
from benchmarks.harness import Instance, running_instance
from benchmarks.lives import Replay
from benchmarks.memory import share
from benchmarks.report import p50, print_table

CODING_PROMPTS = Path(__file__).with_name("coding_prompts.txt").read_text(encoding="utf-8").splitlines()

_session_numbers = itertools.count()


class Hooks:
    """One agent's hooks. Each prompt is the first of a new session, so no earlier prompt has used up its facts."""

    def __init__(self, http: httpx2.Client) -> None:
        self.http = http
        self.timings: dict[str, list[float]] = defaultdict(list)

    def converse(self, prompt: str) -> tuple[str, str]:
        """What the start and the prompt add."""
        session = {"session_id": str(next(_session_numbers))}
        start = self._post("start", "/hooks/claude-code", session | {"hook_event_name": "SessionStart"})
        event = session | {"hook_event_name": "UserPromptSubmit", "prompt": prompt}
        calls = [("prompt", "/hooks/claude-code", event), ("search", "/pcp/v1/search", {"query": prompt})]
        # Each goes first in turn.
        replies = {call[0]: self._post(*call) for call in calls[:: 1 if len(self.timings["start"]) % 2 else -1]}
        return _added(start), _added(replies["prompt"])

    def _post(self, name: str, path: str, body: dict[str, str]) -> Any:
        started = time.perf_counter()
        response = self.http.post(path, json=body).raise_for_status()
        self.timings[name].append(1000 * (time.perf_counter() - started))
        return response.json()


def _added(reply: Any) -> str:
    return str(reply["hookSpecificOutput"]["additionalContext"]) if reply else ""


def score(life: Life, hooks: Hooks) -> list[object]:
    statements = {fact.id: fact.statement for fact in life.facts}
    at_start, with_prompt = [], []
    for task in life.tasks:
        start, added = hooks.converse(task.request)
        at_start += [statements[id] in start for id in task.needs]
        with_prompt += [statements[id] in start + added for id in task.needs]
    interrupted = sum(bool(hooks.converse(prompt)[1]) for prompt in CODING_PROMPTS)
    prompt, search = p50(hooks.timings["prompt"]), p50(hooks.timings["search"])
    return [life.id, share(at_start), share(with_prompt), interrupted, prompt, search, prompt / search]


async def measure(instance: Instance, lives: list[Life]) -> None:
    rows = []
    for life, owner in zip(lives, instance.add_owners(len(lives)), strict=True):
        async with instance.agent(owner) as agent:
            await Replay(life, agent).remember_all()
        await instance.wait_for_jobs()
        headers = {"Authorization": f"Bearer {owner.key}"}
        with httpx2.Client(base_url=instance.url, headers=headers, timeout=60, trust_env=False) as http:
            rows.append(score(life, Hooks(http)))
    quality = ["needs, from the start", "with the prompt", f"additions to {len(CODING_PROMPTS)} coding prompts"]
    print_table(["life", *quality, "prompt p50 ms", "search p50 ms", "ratio"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lives", type=Path, help="lives.json")
    lives = read_lives(parser.parse_args().lives)
    with running_instance() as instance:
        asyncio.run(measure(instance, lives))


if __name__ == "__main__":
    main()
