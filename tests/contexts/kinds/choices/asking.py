"""Putting questions in tests. The pairs in question-pairs.tsv are model-labelled."""

import csv
from pathlib import Path

with Path(__file__).with_name("question-pairs.tsv").open(encoding="utf-8", newline="") as _file:
    _PAIRS = list(csv.DictReader(_file, delimiter="\t", quoting=csv.QUOTE_NONE))

NEAR_MISSES = [pair for pair in _PAIRS if pair["same_question"] == "0"]
PARAPHRASES = [pair for pair in _PAIRS if pair["same_question"] == "1"]


def ask(agent, question, labels=("Yes", "No"), **arguments):
    return agent.ask_user(question=question, options=[{"label": label} for label in labels], **arguments)


def decide(agent, question, choice="Yes", *, answered_by=None, **arguments):
    """Ask, and record the answer: through the same agent, or as the owner does on the web."""
    asked = ask(agent, question, **arguments)
    assert asked["source"] == "pending", asked
    return (answered_by or agent).record_choice(id=asked["id"], choice=choice)
