"""Whether memory stays true: a year of facts is replayed through MCP, and briefings and searches are scored.

The folder holds any of lives.json, memora.json and prefeval.json. mem0 is run beside OneSelf on the last two.
"""

import argparse
import asyncio
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from statistics import mean

from benchmarks.datasets import Life, Note, read_lives
from benchmarks.harness import Instance, connected, next_line, running_instance, started
from benchmarks.lives import ESSENTIALS, GIVEN, KEPT, NAMED, NEEDS, NOW, PAST, WITHHELD, Replay, within
from benchmarks.peers.memories import Mem0, mem0
from benchmarks.report import print_table

BRIEFING_TOKENS = 2500
PREFEVAL_TOKENS = 1000
RELATED = 8
# More of mem0's results than can fit in PrefEval's tokens.
MEM0_DEPTH = 100


async def score_lives(instance: Instance, lives: list[Life]) -> None:
    outcomes: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for life, owner in zip(lives, instance.add_owners(len(lives)), strict=True):
        async with instance.agent(owner) as agent, connected(f"{instance.url}/mcp", key=owner.reader_key) as reader:
            replay = Replay(life, agent)
            await replay.remember_all()
            await replay.score_briefings(tokens=BRIEFING_TOKENS)
            await replay.score_questions()
            await replay.score_privacy(reader)
        for measure, cases in replay.outcomes.items():
            outcomes[life.id.partition("-")[0]][measure] += cases
    measures = NAMED, ESSENTIALS, NEEDS, NOW, PAST, WITHHELD, GIVEN, KEPT
    print_table(["lives", *outcomes], [[name, *(share(one[name]) for one in outcomes.values())] for name in measures])


async def score_memora(instance: Instance, lives: list[Life], peer: Mem0 | None) -> list[object]:
    ours, theirs = [], []
    for life, owner in zip(lives, instance.add_owners(len(lives)), strict=True):
        async with instance.agent(owner) as agent:
            replay = Replay(life, agent)
            await replay.remember_all(forget_unnamed=True)
        ours += replay.outcomes[NAMED]
        theirs += await named_by_mem0(life, peer.of(owner.handle)) if peer else []
    return [f"Memora: {NAMED}", share(ours), share(theirs)]


async def score_prefeval(instance: Instance, lives: list[Life], peer: Mem0 | None) -> list[object]:
    ours, theirs = [], []
    for life, owner in zip(lives, instance.add_owners(len(lives)), strict=True):
        async with instance.agent(owner) as agent:
            replay = Replay(life, agent)
            await replay.remember_all()
            await replay.score_briefings(tokens=PREFEVAL_TOKENS)
        ours += replay.outcomes[NEEDS]
        theirs += await needs_from_mem0(life, peer.of(owner.handle)) if peer else []
    return [f"PrefEval: {NEEDS}", share(ours), share(theirs)]


async def named_by_mem0(life: Life, peer: Mem0) -> list[bool]:
    named = []
    for fact in life.facts:
        if fact.outdates:
            nearest, _milliseconds = await peer.search(fact.statement, limit=RELATED)
            named += [old in nearest for old in fact.outdates]
        await peer.add(Note(fact.id, fact.statement))
        for old in fact.outdates:
            peer.delete(old)
    return named


async def needs_from_mem0(life: Life, peer: Mem0) -> list[bool]:
    statements = {fact.id: fact.statement for fact in life.facts}
    for id, statement in statements.items():
        await peer.add(Note(id, statement))
    met = []
    for task in life.tasks:
        found, _milliseconds = await peer.search(task.request, limit=MEM0_DEPTH)
        shown = within("\n".join(statements[id] for id in found), PREFEVAL_TOKENS)
        met += [statements[id] in shown for id in task.needs]
    return met


def share(outcomes: list[bool]) -> str:
    return f"{mean(outcomes):.3f} of {len(outcomes)}" if outcomes else ""


@contextmanager
def running_mem0(instance: Instance) -> Iterator[Mem0]:
    with (
        started([sys.executable, "-m", "benchmarks.peers.embedding_server"], instance.environment) as embeddings,
        tempfile.TemporaryDirectory(prefix="oneself-peers-") as folder,
        mem0(Path(folder, "qdrant"), embeddings_url=next_line(embeddings)) as peer,
    ):
        yield peer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--owners", type=int, help="only the first so many of each file")
    parser.add_argument("--no-mem0", action="store_true", help="leave mem0 out, and do not install it")
    options = parser.parse_args()
    paths = {name: options.folder / f"{name}.json" for name in ("lives", "memora", "prefeval")}
    sets = {name: read_lives(path)[: options.owners] for name, path in paths.items() if path.exists()}
    if not sets:
        parser.error(f"{options.folder} has none of lives.json, memora.json and prefeval.json.")
    with running_instance() as instance:
        if lives := sets.pop("lives", None):
            asyncio.run(score_lives(instance, lives))
        if sets:
            scorers = {"memora": score_memora, "prefeval": score_prefeval}
            with nullcontext() if options.no_mem0 else running_mem0(instance) as peer:
                rows = [asyncio.run(scorers[name](instance, lives, peer)) for name, lives in sets.items()]
            print_table(["", "OneSelf", "mem0"], rows)


if __name__ == "__main__":
    main()
