import io
import secrets

import pytest
from django.contrib.auth import authenticate
from django.core.management import CommandError, call_command

from accounts.errors import RateLimited
from accounts.models import RetiredHandle
from accounts.ratelimit import count_attempt
from tests.agents import as_owner
from tests.cast import PASSWORD


def test_the_operator_adds_a_verified_account_with_its_sources(db, monkeypatch, rf):
    handle = f"Grace-{secrets.token_hex(4)}"
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{PASSWORD}\r\n"))
    call_command("user", "add", handle, "--email", f"{handle}@example.com", "--password-stdin")
    user = authenticate(rf.get("/"), username=handle, password=PASSWORD)
    assert user.emailaddress_set.get().verified
    sources = [source["id"] for source in as_owner(user).sources_list()["sources"]]
    assert sources == ["profile", "career", "health", "finances", "notes", "choices"]


def test_a_bad_handle_or_email_is_explained(owner):
    retired = RetiredHandle.objects.create(handle=f"gone-{secrets.token_hex(4)}").handle
    for handle, email, cause in (
        ("admin", "a@example.com", "reserved"),
        ("a b", "a@example.com", "letters"),
        (owner.handle.upper(), "a@example.com", "taken"),
        (retired, "a@example.com", "taken"),
        ("free-handle", owner.email.upper(), "Another account"),
        ("free-handle", "nobody", "valid email"),
    ):
        with pytest.raises(CommandError, match=cause):
            call_command("user", "add", handle, "--email", email)


def test_attempts_are_counted_without_redis(db, settings, tmp_path):
    settings.REDIS_URL, key = f"unix://{tmp_path}/absent.sock", secrets.token_hex()
    for _ in range(3):
        count_attempt(key, limit=3, seconds=10**6)
    with pytest.raises(RateLimited):
        count_attempt(key, limit=3, seconds=10**6)
