"""How long this process waits for each service, and the circuit breaker for one that has hung."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Deadlines:
    """In seconds. 0 is no deadline."""

    lock: int
    statement: int
    # For one attempt. There are two.
    storage: int


WEB = Deadlines(lock=5, statement=12, storage=4)
WORKER = Deadlines(lock=5, statement=600, storage=20)
# A migration or a restore takes as long as it takes, and its operator can interrupt it.
COMMAND = Deadlines(lock=0, statement=0, storage=30)

current = COMMAND


def use(deadlines: Deadlines) -> None:
    global current
    current = deadlines


class CircuitBreaker:
    """After a timeout, callers skip the service for a while, so that they do not each wait for it again."""

    def __init__(self, *, seconds: float) -> None:
        self._seconds = seconds
        self._open_until = 0.0

    @property
    def is_open(self) -> bool:
        return time.monotonic() < self._open_until

    def trip(self) -> None:
        self._open_until = time.monotonic() + self._seconds
