import io

import pytest
from django.core.management import call_command

from tests.agents import as_owner
from tests.contexts.features.imports.packing import FIXTURES, zipped


@pytest.fixture
def me(owner):
    return as_owner(owner)


@pytest.fixture
def bring(owner, tmp_path):
    """Runs `oneself import` on a fixture's name, or on a ZIP of these files, and returns what it printed."""

    def run(what, *options, into=owner):
        path = FIXTURES / what if isinstance(what, str) else tmp_path / "upload.zip"
        if not isinstance(what, str):
            path.write_bytes(zipped(what) if isinstance(what, dict) else what)
        output = io.StringIO()
        call_command("import", into.handle, str(path), *options, stdout=output)
        return output.getvalue()

    return run
