"""Runs a parser where a hostile file can cost no more than a set time and a set amount of memory."""

import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from contexts.kinds.files.formats import Format
from contexts.kinds.files.parsers import Outcome, Parsed

_PROJECT = Path(__file__).parents[4]
_SHUTDOWN = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


@dataclass(frozen=True, kw_only=True)
class Limits:
    characters: int
    seconds: float
    memory_bytes: int


def parse_apart(data: bytes, format: Format, limits: Limits) -> Parsed:
    arguments = [format.media_type, str(limits.characters), str(limits.seconds), str(limits.memory_bytes)]
    # The worker's own environment holds the passwords to every account's data.
    environment = {"PYTHONPATH": os.pathsep.join([str(_PROJECT), *sys.path]), "OPENBLAS_NUM_THREADS": "1"}
    try:
        child = subprocess.run(
            [sys.executable, "-B", "-P", "-m", "contexts.kinds.files.parsers", *arguments],
            input=data,
            stdout=subprocess.PIPE,
            # A parser's complaints can quote the file.
            stderr=subprocess.DEVNULL,
            env=environment,
            timeout=limits.seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Outcome.TOO_COMPLEX, ""
    # PDFium answers a failed allocation by aborting.
    if child.returncode < 0 and -child.returncode not in _SHUTDOWN:
        return Outcome.TOO_COMPLEX, ""
    # Any other failure is not the file's fault, so the job fails and is tried again.
    child.check_returncode()
    outcome, _, text = child.stdout.decode().partition("\n")
    return Outcome(outcome), text
