"""One account floods the server in four ways, while another searches and adds pages."""

import argparse
import asyncio
import itertools
import multiprocessing
import os
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

import httpx2

from benchmarks.harness import Agent, Instance, running_instance
from benchmarks.importing import Prose, import_on_the_web, write_vault
from benchmarks.rendering import SHAPES
from benchmarks.report import p95, print_table

FACTS = 2000
UPLOAD_BYTES = 15 * 2**20
IDLE_SECONDS = 10
AWKWARD_BYTES = 60_000
AWKWARD_SHAPES = ["open brackets", "sparse tables"]

Request = Callable[[httpx2.AsyncClient, int], Awaitable[httpx2.Response]]


async def repeat(http: httpx2.AsyncClient, request: Request, *, clients: int, seconds: float) -> Counter[int]:
    """Each client sends its next request at once. After a 429 it waits only half as long as it was told to."""
    statuses: Counter[int] = Counter()
    numbers, deadline = itertools.count(), time.monotonic() + seconds

    async def client() -> None:
        while time.monotonic() < deadline:
            status = (await request(http, next(numbers))).status_code
            statuses[status] += 1
            await asyncio.sleep(1 if status == 429 else 0)

    async with http:
        await asyncio.gather(*(client() for _ in range(clients)))
    return statuses


def remember(http: httpx2.AsyncClient, number: int) -> Awaitable[httpx2.Response]:
    return http.post("/pcp/v1/facts", json={"statement": f"Owns bicycle {number}"})


def upload(http: httpx2.AsyncClient, number: int) -> Awaitable[httpx2.Response]:
    return http.post("/pcp/v1/files", files={"file": (f"{number}.txt", _large_text())})


@cache
def _large_text() -> bytes:
    return os.urandom(UPLOAD_BYTES // 2).hex(" ", 4).encode()


def view(http: httpx2.AsyncClient, number: int) -> Awaitable[httpx2.Response]:
    return http.get(f"/app/pages/notes/awkward-{number % len(AWKWARD_SHAPES)}/")


def flood(url: str, headers: dict[str, str], request: Request, clients: int, seconds: float) -> str:
    """Runs in a process of its own, so that sending it does not delay the neighbour's client."""
    http = httpx2.AsyncClient(base_url=url, headers=headers, timeout=120, trust_env=False)
    statuses = asyncio.run(repeat(http, request, clients=clients, seconds=seconds))
    return ", ".join(f"{count} x {status}" for status, count in sorted(statuses.items()))


async def prepare(flooder: Agent, neighbour: Agent) -> None:
    facts = "".join(f"- id: fact_{number}\n  statement: Spent week {number} sailing\n" for number in range(FACTS))
    await flooder.call("put_page", source="profile", slug="facts", markdown=f"## Facts\n{facts}")
    for number, shape in enumerate(AWKWARD_SHAPES):
        start, piece = SHAPES[shape]
        markdown = start + piece * (AWKWARD_BYTES // len(piece))
        await flooder.call("put_page", source="notes", slug=f"awkward-{number}", markdown=markdown)
    prose = Prose()
    for _note in range(200):
        await neighbour.call("capture_fragment", content=prose.paragraph(30), type="moment")
    await neighbour.wait_for_embeddings("notes")


async def watch(instance: Instance, neighbour: Agent, work: asyncio.Future[Any]) -> tuple[float, float, float]:
    """Until `work` ends: the p95 of the neighbour's search, the longest wait for an embedding, and the most MB."""
    prose, waits, megabytes = Prose(), [], []
    neighbour.timings.clear()

    async def search() -> None:
        await neighbour.call("search", query=prose.paragraph(5))

    async def add_a_page() -> None:
        started = time.perf_counter()
        await neighbour.call("put_page", source="notes", slug=f"page-{time.time_ns()}", markdown=prose.paragraph(30))
        await neighbour.wait_for_embeddings("notes")
        waits.append(time.perf_counter() - started)

    async def weigh() -> None:
        megabytes.append(sum((await asyncio.to_thread(instance.megabytes)).values()))

    async def every(seconds: float, step: Callable[[], Awaitable[None]]) -> None:
        while not (await asyncio.wait([work], timeout=seconds))[0]:
            await step()

    await asyncio.gather(every(0.05, search), every(3, add_a_page), every(1, weigh))
    return p95(neighbour.timings["search"]), max(waits), max(megabytes)


async def measure(instance: Instance, *, vault: Path, seconds: float) -> None:
    flooder, other = instance.add_owners(2)
    cookies = instance.cookies(flooder)
    key = {"Authorization": f"Bearer {flooder.key}"}
    session = {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items())}
    loop, rows = asyncio.get_running_loop(), []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        send = partial(loop.run_in_executor, process, flood, instance.url)
        floods: dict[str, Callable[[], asyncio.Future[Any]]] = {
            "40 writers": partial(send, key, remember, 40, seconds),
            "20 large uploads": partial(send, key, upload, 20, seconds),
            "20 views of awkward pages": partial(send, session, view, 20, seconds),
            "a large import": partial(loop.run_in_executor, None, import_on_the_web, instance, flooder, cookies, vault),
        }
        async with instance.agent(flooder) as agent, instance.agent(other) as neighbour:
            await prepare(agent, neighbour)
            await instance.wait_for_jobs()
            # Once, before any flood has left background work behind.
            idle, *figures = await watch(instance, neighbour, asyncio.create_task(asyncio.sleep(IDLE_SECONDS)))
            rows.append(["none", "", idle, 1, *figures])
            for name, start in floods.items():
                search, *figures = await watch(instance, neighbour, work := start())
                rows.append([name, work.result(), search, search / idle, *figures])
                print(*rows[-1], sep=" | ", flush=True)
    print_table(["flood", "its results", "search p95 ms", "against idle", "embedded within, s", "all MB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=15, help="for which each flood sends new requests")
    parser.add_argument("--notes", type=int, default=2000, help="in the imported vault")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, running_instance() as instance:
        write_vault(vault := Path(folder, "vault.zip"), options.notes)
        asyncio.run(measure(instance, vault=vault, seconds=options.seconds))


if __name__ == "__main__":
    main()
