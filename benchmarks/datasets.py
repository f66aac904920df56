"""Reads a data file: a JSON list of owners, each with `notes` or `facts`, and what is asked of them."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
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


@dataclass(frozen=True)
class Fact:
    id: str
    statement: str
    date: str | None = None
    entity: str | None = None
    key: str | None = None
    # Ids of earlier facts. One that is `near` looks alike, and both stay true.
    outdates: list[str] = field(default_factory=list)
    repeats: list[str] = field(default_factory=list)
    near: list[str] = field(default_factory=list)
    essential: bool = False
    health: bool = False
    money: bool = False


@dataclass(frozen=True)
class Task:
    request: str
    needs: list[str]


@dataclass(frozen=True)
class LifeQuestion:
    query: str
    now: list[str] = field(default_factory=list)
    past: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Life:
    id: str
    facts: list[Fact]
    tasks: list[Task]
    questions: list[LifeQuestion]

    @property
    def standing(self) -> list[Fact]:
        outdated = {old for fact in self.facts for old in fact.outdates}
        return [fact for fact in self.facts if fact.id not in outdated]


def read_lives(path: Path) -> list[Life]:
    try:
        return [
            Life(
                str(life["id"]),
                [Fact(**fact) for fact in life["facts"]],
                [Task(**task) for task in life.get("tasks", ())],
                [LifeQuestion(**question) for question in life.get("questions", ())],
            )
            for life in json.loads(path.read_bytes())
        ]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise SystemExit(f"Cannot read {path} ({error!r}). docs/performance.md describes the format.") from None
