"""The files here are named `check_…`, so only `.ci/checks/interop.sh` runs them."""

from pathlib import Path

import pytest

from tests.node import install_node


@pytest.fixture(scope="session")
def node():
    return install_node(Path(__file__).with_name("package.json"))
