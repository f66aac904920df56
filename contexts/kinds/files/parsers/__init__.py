"""Reads the text of a file. It runs in a process of its own (see `sandbox`), so there is no Django here."""

from enum import StrEnum

# How a Word file from before 2007 starts, and also any DOCX that is locked with a password.
OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


class Outcome(StrEnum):
    READ = "read"
    # Only the start was read, because the text is longer than the limit.
    TRUNCATED = "truncated"
    PARTLY_SCANNED = "partly_scanned"
    SCANNED = "scanned"
    EMPTY = "empty"
    IMAGE = "image"
    ENCRYPTED = "encrypted"
    BROKEN = "broken"
    TOO_COMPLEX = "too_complex"


Parsed = tuple[Outcome, str]
