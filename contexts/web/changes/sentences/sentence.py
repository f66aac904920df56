from collections.abc import Sequence
from dataclasses import dataclass

from contexts.changes.diff import DiffLine


@dataclass(frozen=True)
class Sentence:
    # What is done, and the words that it is done to.
    verb: str
    text: str
    was: str = ""
    details: Sequence[str] = ()
    quote: str = ""
    # The lines of a page's prose that change.
    lines: Sequence[DiffLine] = ()
