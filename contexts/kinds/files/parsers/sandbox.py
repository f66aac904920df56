"""Runs a parser where a hostile file can cost no more than a set time and a set amount of memory."""

import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from contexts.kinds.files.formats import DOCX, PDF, Format
from contexts.kinds.files.parsers import Outcome, Parsed

_PROJECT = Path(__file__).parents[4]
# Each parser is a program of its own, so that reading a text file does not load the PDF and Word libraries.
_PARSERS = {PDF: "pdf", DOCX: "word"}
_SHUTDOWN = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


@dataclass(frozen=True, kw_only=True)
class Limits:
    characters: int
    seconds: float
    memory_bytes: int


def parse_in_sandbox(data: bytes, format: Format, limits: Limits) -> Parsed:
    module = f"{__package__}.{_PARSERS.get(format, 'plain')}"
    arguments = [str(limits.characters), str(limits.seconds), str(limits.memory_bytes)]
    # Not inherited: the worker's environment holds the database and storage passwords.
    environment = {"PYTHONPATH": os.pathsep.join([str(_PROJECT), *sys.path]), "OPENBLAS_NUM_THREADS": "1"}
    try:
        child = subprocess.run(
            [sys.executable, "-B", "-P", "-m", module, *arguments],
            input=data,
            stdout=subprocess.PIPE,
            # A parser's warnings can quote the file, so they stay out of the logs.
            stderr=subprocess.DEVNULL,
            env=environment,
            timeout=limits.seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Outcome.TOO_COMPLEX, ""
    # PDFium aborts when it runs out of memory.
    if child.returncode < 0 and -child.returncode not in _SHUTDOWN:
        return Outcome.TOO_COMPLEX, ""
    # Any other failure is not the file's fault, so the job fails and is tried again.
    child.check_returncode()
    outcome, _, text = child.stdout.decode().partition("\n")
    return Outcome(outcome), text
