"""The parsing process: a file on standard input, and its outcome and text on standard output."""

import math
import re
import resource
import sys
from contextlib import suppress

from contexts.kinds.files import formats
from contexts.kinds.files.parsers import Outcome, Parsed

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def main(media_type: str, characters: str, seconds: str, memory_bytes: str) -> None:
    # The parent watches the clock. The limit on processor time is for when the parent has been killed.
    _limit(resource.RLIMIT_CPU, math.ceil(float(seconds)) + 1)
    _limit(resource.RLIMIT_AS, int(memory_bytes))
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_FSIZE, 0)
    most = int(characters)
    outcome, text = _parse(sys.stdin.buffer.read(), formats.FORMATS[media_type], most)
    if len(text) > most:
        outcome, text = Outcome.TRUNCATED, text[:most]
    elif outcome is Outcome.READ and not text.strip():
        outcome = Outcome.EMPTY
    sys.stdout.buffer.write(f"{outcome}\n{_UNSTORABLE.sub('', text)}".encode())


def _limit(what: int, most: int) -> None:
    # macOS refuses a limit on memory.
    with suppress(ValueError):
        resource.setrlimit(what, (most, most))


def _parse(data: bytes, format: formats.Format, most: int) -> Parsed:
    # Each import takes longer than most files do, so only the one that is needed is made.
    if format is formats.PDF:
        from contexts.kinds.files.parsers.pdf import parse
    elif format is formats.DOCX:
        from contexts.kinds.files.parsers.word import parse
    else:
        from contexts.kinds.files.parsers.plain import parse
    try:
        return parse(data, most)
    except MemoryError:
        return Outcome.TOO_COMPLEX, ""
    except Exception:  # noqa: BLE001 - a damaged file can make these libraries raise anything
        return Outcome.BROKEN, ""


if __name__ == "__main__":
    main(*sys.argv[1:])
