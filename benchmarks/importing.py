"""A large ChatGPT export and a large Obsidian vault, each also at a tenth of the size, imported through the web app.

Each runs from the first byte of the upload to the report, while another owner keeps adding pages.
"""

import argparse
import asyncio
import itertools
import json
import random
import tempfile
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx2
import psutil

from benchmarks.harness import CHECKOUT, Instance, Owner, running_instance
from benchmarks.report import print_table

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
CHINESE = "我在杭州西湖附近喝茶写代码读书跑步旅行工作朋友家人计划想法今天明天"
SHARD_BYTES = 125_000_000


class Prose:
    """Made-up words, as unevenly common as real ones, with a sentence of Chinese now and then."""

    def __init__(self) -> None:
        self.random = random.Random(0)
        self.words = ["".join(self.random.choices(SYLLABLES, k=self.random.randint(1, 4))) for _ in range(20_000)]
        self.weights = list(itertools.accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def paragraph(self, words: int) -> str:
        text = " ".join(self.random.choices(self.words, cum_weights=self.weights, k=words)) + "."
        return f"{text} {''.join(self.random.choices(CHINESE, k=20))}。" if self.random.random() < 0.2 else text


def write_vault(path: Path, notes: int) -> None:
    """Notes of about 200 words in two sections, with tags and three links each."""
    prose = Prose()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("Vault/.obsidian/app.json", "{}")
        for number in range(notes):
            links = " ".join(f"[[Note {prose.random.randrange(notes)}]]" for _ in range(3))
            body = f"{prose.paragraph(120)}\n\n## Later\n{prose.paragraph(80)}\n\n{links}\n"
            packed.writestr(f"Vault/Folder {number % 40}/Note {number}.md", f"---\ntags: [t{number % 30}]\n---\n{body}")


def write_chats(path: Path, megabytes: int) -> None:
    """Chats of 20 messages. One in 50 saves a memory."""
    prose = Prose()
    texts = [prose.paragraph(prose.random.randint(10, 200)) for _ in range(2000)]
    numbers = itertools.count()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for shard, start in enumerate(range(0, megabytes * 10**6, SHARD_BYTES)):
            with packed.open(f"conversations-{shard:03}.json", "w") as stream:
                written = stream.write(b"[")
                while written < min(SHARD_BYTES, megabytes * 10**6 - start):
                    chat = _chat(next(numbers), prose.random.choices(texts, k=20))
                    written += stream.write(b"," * (written > 1) + json.dumps(chat).encode())
                stream.write(b"]")


def _chat(number: int, texts: list[str]) -> dict[str, Any]:
    mapping = {}
    for turn, text in enumerate(texts):
        remembers = turn == 1 and number % 50 == 0
        message = {
            "author": {"role": "assistant" if turn % 2 else "user", "name": None, "metadata": {}},
            "create_time": 1.7e9 + 600 * number + turn,
            "content": {"content_type": "text", "parts": [f"Memory {number}: {text[:80]}" if remembers else text]},
            "status": "finished_successfully",
            "metadata": {"message_type": None, "citations": []},
            "recipient": "bio" if remembers else "all",
        }
        mapping[f"{number}-{turn}"] = {"message": message, "parent": f"{number}-{turn - 1}", "children": []}
    return {"title": f"Chat {number}", "create_time": 1.7e9 + 600 * number, "mapping": mapping}


def import_on_the_web(instance: Instance, owner: Owner, cookies: dict[str, str], path: Path) -> int:
    """Upload, wait for the preview, confirm, wait for the report. Returns how many items were added."""

    def wait_for(status: str) -> None:
        while (job := instance.query(owner, "SELECT status, error FROM transfer_import")[0])[0] != status:
            if job[0] == "failed":
                raise SystemExit(job[1])
            time.sleep(0.1)

    with httpx2.Client(base_url=instance.url, cookies=cookies, timeout=600, trust_env=False) as http:
        token = next(value for name, value in http.get("/app/import/").cookies.items() if "csrf" in name)
        form = {"csrfmiddlewaretoken": token}
        with path.open("rb") as file:
            address = http.post("/app/import/", data=form, files={"file": file}).headers["Location"]
        wait_for("ready")
        http.get(address).raise_for_status()
        http.post(f"{address}review/", data=form | {"confirm": ""})
        wait_for("done")
    return len(instance.query(owner, "SELECT FROM transfer_importitem WHERE outcome = 'added'"))


def python_megabytes(instance: Instance) -> float:
    used = instance.megabytes()
    return used["web"] + used["workers"]


def cpu_seconds(instance: Instance) -> float:
    """Of every process but the embedding worker, whose work may follow the import."""
    total = 0.0
    for process in instance.process.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "embedding" not in process.cmdline():
                total += sum(process.cpu_times()[:4])
    return total


async def measure(instance: Instance, path: Path) -> tuple[int, float, float, int, float]:
    owner, neighbour = instance.add_owners(2)
    cookies = instance.cookies(owner)
    async with instance.agent(neighbour) as agent:
        waits: list[float] = []

        async def add_a_page() -> None:
            started = time.perf_counter()
            await agent.call("put_page", source="notes", slug=f"page-{len(waits)}", markdown=f"Tea number {len(waits)}")
            await agent.wait_for_embeddings("notes")
            waits.append(time.perf_counter() - started)

        async def keep_adding() -> None:
            while not importing.done():
                await add_a_page()
                await asyncio.wait([importing], timeout=3)

        await add_a_page()
        peak = resting = python_megabytes(instance)
        cpu, started = cpu_seconds(instance), time.perf_counter()
        importing = asyncio.create_task(asyncio.to_thread(import_on_the_web, instance, owner, cookies, path))
        adding = asyncio.create_task(keep_adding())
        while not (await asyncio.wait([importing], timeout=0.5))[0]:
            peak = max(peak, await asyncio.to_thread(python_megabytes, instance))
        seconds, cpu = time.perf_counter() - started, cpu_seconds(instance) - cpu
        await adding
    return importing.result(), seconds, cpu, round(peak - resting), max(waits[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500, help="of the ChatGPT export, unpacked; 0 leaves it out")
    parser.add_argument("--notes", type=int, default=5000, help="in the vault; 0 leaves it out")
    parser.add_argument("--against", type=Path, help="another checkout, which imports each file too")
    options = parser.parse_args()
    cases: list[tuple[str, Callable[[Path, int], None], int]] = [
        *(("ChatGPT, {:,} MB", write_chats, options.megabytes // part) for part in (10, 1)),
        *(("vault, {:,} notes", write_vault, options.notes // part) for part in (10, 1)),
    ]
    checkouts = {"this checkout": CHECKOUT} | ({"the other": options.against.resolve()} if options.against else {})
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        uploads = {}
        for number, (label, write, size) in enumerate(cases):
            if size:
                uploads[label.format(size)] = path = Path(folder, f"{number}.zip")
                write(path, size)
        # One instance at a time, because each goes on embedding for minutes after an import.
        for name, checkout in checkouts.items():
            with running_instance(checkout) as instance:
                for label, path in uploads.items():
                    rows.append([f"{label}, {name}", *asyncio.run(measure(instance, path))])
    header = ["import", "items", "seconds", "CPU seconds", "extra MB", "a neighbour's page embedded, worst seconds"]
    print_table(header, rows)


if __name__ == "__main__":
    main()
