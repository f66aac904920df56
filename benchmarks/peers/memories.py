"""Each peer behind the same three calls."""

import json
import subprocess
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any, Protocol

import psycopg
from mcp import Client
from mcp.client.stdio import StdioServerParameters, stdio_client

from benchmarks.datasets import DEPTH, Note
from benchmarks.harness import CallFailed, next_line, started
from benchmarks.peers.environments import basic_memory_programs, mem0_programs, peer_environment
from oneself_site.local.layout import Layout

DIMENSIONS = 384


class Memory(Protocol):
    async def add(self, note: Note) -> float | None:
        """The milliseconds that it took, if that is comparable."""

    async def settle(self) -> None:
        """Wait until all that was added can be found."""

    async def search(self, query: str) -> tuple[list[str], float]:
        """The ids of the first notes, and the milliseconds that it took."""


class Mem0:
    def __init__(self, driver: subprocess.Popen[str], owner: str = "owner") -> None:
        self._driver, self._owner = driver, owner

    def of(self, owner: str) -> "Mem0":
        """Another owner's part of the same store."""
        return Mem0(self._driver, owner)

    async def add(self, note: Note) -> float:
        return self._ask(id=note.id, content=note.content)[1]

    async def settle(self) -> None:
        pass

    async def search(self, query: str, *, limit: int = DEPTH) -> tuple[list[str], float]:
        return self._ask(query=query, limit=limit)

    def delete(self, id: str) -> None:
        self._ask(delete=id)

    def _ask(self, **request: object) -> tuple[list[str], float]:
        print(json.dumps({**request, "owner": self._owner}), file=self._driver.stdin, flush=True)
        found, milliseconds = json.loads(next_line(self._driver))
        return found, milliseconds


@contextmanager
def mem0(home: Path, *, embeddings_url: str, postgres: Layout | None = None) -> Iterator[Mem0]:
    """On its default store, or with `postgres`, on pgvector in a new database of that instance's server."""
    home.mkdir()
    provider, store = "qdrant", {"path": str(home / "qdrant")}
    if postgres:
        with psycopg.connect(postgres.database_url(), autocommit=True) as connection:
            connection.execute(f'CREATE DATABASE "{home.name}"')
        provider, store = "pgvector", {"connection_string": postgres.database_url(name=home.name)}
    config = {
        "embedder": {"provider": "openai", "config": {"model": "ours", "openai_base_url": embeddings_url}},
        # Never called with infer=False. The address keeps it on loopback all the same.
        "llm": {"provider": "openai", "config": {"openai_base_url": embeddings_url}},
        "vector_store": {"provider": provider, "config": {**store, "embedding_model_dims": DIMENSIONS}},
        "history_db_path": str(home / "history.db"),
    }
    command = [mem0_programs() / "python", "-P", Path(__file__).with_name("mem0_driver.py"), json.dumps(config), home]
    with started(command, peer_environment(home)) as driver:
        next_line(driver)
        yield Mem0(driver)


class BasicMemory:
    """Notes go in as files, which is its bulk path. Searches go through its MCP server, on standard streams."""

    def __init__(self, home: Path, embeddings_url: str, stack: AsyncExitStack) -> None:
        self._program = str(basic_memory_programs() / "basic-memory")
        self._folder, self._stack = home / "notes", stack
        self._folder.mkdir(parents=True)
        self._ids: dict[str, str] = {}
        settings = {
            "HOME": str(self._folder),
            "CONFIG_DIR": str(home / "config"),
            "SEMANTIC_SEARCH_ENABLED": "true",
            "SEMANTIC_EMBEDDING_PROVIDER": "openai",
            "SEMANTIC_EMBEDDING_MODEL": "ours",
            "SEMANTIC_EMBEDDING_API_BASE": embeddings_url,
            "SEMANTIC_EMBEDDING_DIMENSIONS": str(DIMENSIONS),
        }
        self._environment = peer_environment(home) | {f"BASIC_MEMORY_{name}": text for name, text in settings.items()}

    async def add(self, note: Note) -> None:
        name = f"n{len(self._ids)}.md"
        self._ids[name] = note.id
        (self._folder / name).write_text(note.content, encoding="utf-8")

    async def settle(self) -> None:
        subprocess.run([self._program, "reindex"], env=self._environment, check=True, stdout=subprocess.DEVNULL)
        server = StdioServerParameters(command=self._program, args=["mcp"], env=self._environment)
        self._client = await self._stack.enter_async_context(Client(stdio_client(server)))
        await self.search("ready")

    async def search(self, query: str) -> tuple[list[str], float]:
        arguments = {"query": query, "page_size": DEPTH, "search_type": "hybrid", "output_format": "json"}
        began = time.perf_counter()
        answer = await self._client.call_tool("search_notes", arguments)
        milliseconds = 1000 * (time.perf_counter() - began)
        found: Any = (answer.structured_content or {}).get("result")
        if answer.is_error or not isinstance(found, dict):
            raise CallFailed(f"Basic Memory: {answer.content}")
        return [self._ids[hit["file_path"]] for hit in found["results"]], milliseconds


@asynccontextmanager
async def basic_memory(home: Path, *, embeddings_url: str) -> AsyncIterator[BasicMemory]:
    async with AsyncExitStack() as stack:
        yield BasicMemory(home, embeddings_url, stack)
