import pytest

from accounts.tenancy import owner_scope


@pytest.fixture
def do(owner, me):
    """Calls one of the owner's functions."""

    def call(function, **arguments):
        with owner_scope(owner.pk):
            return function(me.access, **arguments)

    return call
