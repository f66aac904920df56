"""Base classes for the results of operations."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

T = TypeVar("T")

# A field that only the server reads. It is left out of responses and schemas.
Internal = Annotated[T, Field(exclude=True)]

Status = Literal["saved", "unchanged", "duplicate", "pending"]


@dataclass(frozen=True, slots=True)
class Seen:
    """An id that a result discloses. Without a version, it is the one that is current at the time."""

    id: str
    version: str = ""

    @property
    def item(self) -> str:
        """For a fact or a timeline entry, its page."""
        return self.id.partition("#")[0]


class Result(BaseModel):
    """A result that shows an item holds a `Seen` for it, at any depth. The call's receipt is made from those."""

    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True, defer_build=True)

    def disclosed(self) -> Iterator[Seen]:
        for value in self.__dict__.values():
            for part in value if isinstance(value, list) else (value,):
                if isinstance(part, Seen):
                    yield part
                elif isinstance(part, Result):
                    yield from part.disclosed()


class Listing(Result):
    next_cursor: str | None = None


class Written(Result):
    status: Status
    approval_url: str | None = None
    warnings: list[str] = []


class Fetched(Result):
    id: str
    title: str
    text: str
    url: str
    metadata: dict[str, Any]
    seen: Internal[Seen]
