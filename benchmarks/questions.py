"""How often `ask_user` answers from history: never for a near miss, and for some of the paraphrases."""

import argparse
import asyncio
import csv
from pathlib import Path
from typing import Any

from benchmarks.harness import CHECKOUT, Agent, Instance, running_instance
from benchmarks.report import print_table

OWN_PAIRS = CHECKOUT / "tests/contexts/kinds/choices/question-pairs.tsv"
OPTIONS = [{"label": "Yes"}, {"label": "No"}]

Pair = dict[str, str]


async def ask(agent: Agent, question: str, *, scope: str = "") -> dict[str, Any]:
    return await agent.call("ask_user", question=question, options=OPTIONS, scope=scope)


async def decide(agent: Agent, question: str, *, scope: str = "") -> str:
    """The id of the choice that answers the question from now on."""
    answer = await ask(agent, question, scope=scope)
    if answer["source"] == "pending":
        answer = await agent.call("record_choice", id=answer["id"], choice="Yes")
    return str(answer["id"])


async def try_near_misses(agent: Agent, pairs: list[Pair]) -> list[int]:
    """Each in a scope of its own, since one pair's second question can be another's first."""
    answered = 0
    for number, pair in enumerate(pairs):
        await decide(agent, pair["first"], scope=str(number))
        answered += (await ask(agent, pair["second"], scope=str(number)))["source"] == "history"
    return [len(pairs), answered]


async def try_paraphrases(agent: Agent, pairs: list[Pair]) -> list[int]:
    """All in one scope, so that the right choice must stand out from the others."""
    earlier = [await decide(agent, pair["first"]) for pair in pairs]
    brought_up = outright = learned = 0
    for pair, first in zip(pairs, earlier, strict=True):
        answer = await ask(agent, pair["second"])
        brought_up += first in [choice["id"] for choice in answer["history"]]
        outright += answer["source"] == "history"
    for pair in pairs:
        await decide(agent, pair["second"])
        learned += (await ask(agent, pair["second"]))["source"] == "history"
    return [len(pairs), brought_up, outright, learned]


async def measure(instance: Instance, path: Path) -> list[object]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        pairs = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    one, another = instance.add_owners(2)
    async with instance.agent(one) as first, instance.agent(another) as second:
        # Until the model has loaded, the figures would be those of keywords.
        await first.call("capture_fragment", content="Ready?", type="idea")
        await first.wait_for_embeddings("notes")
        misses = await try_near_misses(first, [pair for pair in pairs if pair["same_question"] == "0"])
        same = await try_paraphrases(second, [pair for pair in pairs if pair["same_question"] == "1"])
    return ["ours" if path == OWN_PAIRS else path.name, *misses, *same]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("more", nargs="*", type=Path, help="further TSV files of same_question, first and second")
    options = parser.parse_args()
    with running_instance() as instance:
        rows = [asyncio.run(measure(instance, path)) for path in (OWN_PAIRS, *options.more)]
    header = ["near misses", "answered", "paraphrases", "brought up", "answered outright", "answered once repeated"]
    print_table(["pairs", *header], rows)


if __name__ == "__main__":
    main()
