import secrets

import pytest
from django.core.management import CommandError, call_command

from accounts.models import User
from accounts.tenancy import owner_scope
from contexts.changes.models import Suggestion
from tests.agents import as_owner

pytestmark = pytest.mark.usefixtures("db", "no_model")


def test_a_new_account_gets_some_of_everything_and_its_password_works(client, capsys):
    handle = f"demo-{secrets.token_hex(4)}"
    call_command("demo", handle)
    password = capsys.readouterr().out.split()[-1]
    owner = User.objects.get(handle=handle)
    me = as_owner(owner)

    assert {page["visibility"] for page in me.list_pages()["pages"]} == {"public", "recruiter", "friend", "private"}
    assert "不吃辣，爱喝龙井茶" in [fact["statement"] for fact in me.recall()["facts"]]
    homes = [fact for fact in me.recall(include_past=True, limit=100)["facts"] if fact["key"] == "home"]
    assert {fact["statement"]: bool(fact["ended"]) for fact in homes} == {
        "Lives in Porto": True,
        "Lives in Lisbon": False,
    }
    assert len(me.get_timeline()["entries"]) == len(me.search_notes()["notes"]) == 4
    assert me.recall_preferences(query="studio website")["preferences"][0]["choice"] == "Plain HTML"
    assert len(me.file_list()["files"]) == 1
    with owner_scope(owner.pk):
        assert Suggestion.objects.filter(status=Suggestion.Status.PENDING).count() == 2
    client.post("/accounts/login/", {"login": handle, "password": password})
    assert "Career coach" in client.get("/app/inbox/").text


def test_an_empty_account_is_filled_and_keeps_its_password(owner, me, capsys):
    call_command("demo", owner.handle)
    assert "Ada Example" in me.who_am_i()["markdown"]
    assert "Password" not in capsys.readouterr().out
    assert User.objects.get(pk=owner.pk).password == owner.password


def test_an_account_with_content_is_left_alone(owner, me):
    me.remember(statement="Is a real person")
    with pytest.raises(CommandError, match="already has content"):
        call_command("demo", owner.handle)
    assert [page["slug"] for page in me.list_pages()["pages"]] == ["facts"]


def test_a_demo_that_does_not_fit_leaves_no_account(settings):
    settings.ONESELF_ACCOUNT_PASSAGES = 3
    with pytest.raises(CommandError, match="is full"):
        call_command("demo", "demo-too-large")
    assert not User.objects.filter(handle="demo-too-large").exists()
