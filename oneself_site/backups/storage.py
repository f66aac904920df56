"""The stored files' half of a backup."""

from collections.abc import Iterator
from contextlib import suppress

from django.core.files.storage import default_storage


def stored_names(folder: str = "") -> Iterator[str]:
    # A folder can be erased while it is being walked, and a new instance has none yet.
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (f"{folder}{name}" for name in files)
        for name in folders:
            yield from stored_names(f"{folder}{name}/")
