"""The hidden field by which an editor tells what it was showing."""

from typing import NamedTuple, Self

# In place of a version, for an item that was deleted meanwhile.
GONE = "gone"


class FormVersion(NamedTuple):
    # The version that the typed text started from. It stays the base of the merge however often the form comes back.
    base: str
    # A later version that the person has been warned about.
    seen: str = ""

    @classmethod
    def read(cls, value: str) -> Self:
        base, _separator, seen = value.partition("_")
        return cls(base, seen)

    def __str__(self) -> str:
        return f"{self.base}_{self.seen}" if self.seen else self.base
