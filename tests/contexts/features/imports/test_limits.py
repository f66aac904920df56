"""Each limit on an import, at it and just past it."""

import io

import pytest
from django.core.management import CommandError, call_command

from tests.contexts.features.imports.packing import zipped

FILES = {f"{number}.md": f"Page {number}. " * 100 for number in range(3)}
UPLOAD = zipped(FILES)


@pytest.mark.parametrize(
    ("setting", "needed", "cause"),
    [
        ("ONESELF_IMPORT_BYTES", len(UPLOAD), "An import may be"),
        ("ONESELF_IMPORT_UNPACKED_BYTES", sum(map(len, FILES.values())), "unpacks to more than"),
        ("ONESELF_IMPORT_ENTRIES", len(FILES), "more than 2 files"),
    ],
)
def test_size_and_entries(owner, me, no_model, settings, tmp_path, setting, needed, cause):
    path = tmp_path / "upload.zip"
    path.write_bytes(UPLOAD)

    setattr(settings, setting, needed - 1)
    with pytest.raises(CommandError, match=cause):
        call_command("import", owner.handle, path)
    assert me.list_pages()["pages"] == []

    setattr(settings, setting, needed)
    call_command("import", owner.handle, path, stdout=io.StringIO())
    assert len(me.list_pages()["pages"]) == len(FILES)
