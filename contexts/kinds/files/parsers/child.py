"""The sandboxed process: it takes a file on standard input, and writes the outcome and text to standard output."""

import math
import re
import resource
import sys
from collections.abc import Callable
from contextlib import suppress

from contexts.kinds.files.parsers import Outcome, Parsed

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


Parser = Callable[[bytes, int], Parsed]


def run(parse: Parser) -> None:
    characters, seconds, memory_bytes = sys.argv[1:]
    # The parent enforces the timeout. The CPU limit stops this process if the parent has been killed.
    _limit(resource.RLIMIT_CPU, math.ceil(float(seconds)) + 1)
    _limit(resource.RLIMIT_AS, int(memory_bytes))
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_FSIZE, 0)
    most = int(characters)
    outcome, text = _parse(parse, sys.stdin.buffer.read(), most)
    if len(text) > most:
        outcome, text = Outcome.TRUNCATED, text[:most]
    elif outcome is Outcome.READ and not text.strip():
        outcome = Outcome.EMPTY
    sys.stdout.buffer.write(f"{outcome}\n{_UNSTORABLE.sub('', text)}".encode())


def _limit(what: int, most: int) -> None:
    # macOS refuses a limit on memory.
    with suppress(ValueError):
        resource.setrlimit(what, (most, most))


def _parse(parse: Parser, data: bytes, most: int) -> Parsed:
    try:
        return parse(data, most)
    except MemoryError:
        return Outcome.TOO_COMPLEX, ""
    except Exception:  # noqa: BLE001 - a damaged file can make these libraries raise anything
        return Outcome.BROKEN, ""
