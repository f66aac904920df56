"""What a command tells an operator whose instance is not as it should be."""

import pytest
from django.core.management import CommandError, call_command

from tests.support.operating import oneself

ADD_USER = ("user", "add", "ada", "--email=ada@example.com")


def test_a_database_that_refuses_gives_its_reason(services):
    result = oneself(*ADD_USER, DATABASE_URL=services.database_url(name="misspelt"))
    assert (result.returncode, 'database "misspelt" does not exist' in result.stderr) == (1, True)


def test_a_database_that_is_not_migrated_says_so(empty_instance):
    result = oneself(*ADD_USER, **empty_instance)
    assert (result.returncode, "oneself migrate" in result.stderr, "Traceback" in result.stderr) == (1, True, False)


def test_rebuilding_a_handle_that_storage_lacks_is_an_error(owner, folder_storage):
    call_command("rebuild", owner.handle)
    with pytest.raises(CommandError, match="Storage has no account “misspelt”"):
        call_command("rebuild", "misspelt")
