"""Reads a data file: a JSON list of owners, each with `notes` and `questions`."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

DEPTH = 10


@dataclass(frozen=True)
class Note:
    id: str
    content: str
    said_at: str | None = None
    conversation: str | None = None


@dataclass(frozen=True)
class Question:
    query: str
    evidence: frozenset[str]

    def recall(self, found: Collection[str]) -> float:
        return len(self.evidence.intersection(found)) / len(self.evidence)


@dataclass(frozen=True)
class Person:
    notes: list[Note]
    questions: list[Question]


def read_people(path: Path) -> list[Person]:
    try:
        return [
            Person(
                [Note(**note) for note in person["notes"]],
                [Question(asked["query"], frozenset(asked["evidence"])) for asked in person["questions"]],
            )
            for person in json.loads(path.read_bytes())
        ]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise SystemExit(f"Cannot read {path} ({error!r}). docs/performance.md describes the format.") from None
