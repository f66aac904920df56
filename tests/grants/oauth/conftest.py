import pytest

from tests.grants.oauth.program import Program, caller


@pytest.fixture
def program(db):
    return Program()


@pytest.fixture
def person(owner):
    return caller(owner)
