import io

import pytest
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from accounts import object_storage
from accounts.errors import Unauthorized
from accounts.handles import clean_handle
from accounts.models import User
from accounts.reauthentication import SIGNED_IN_AT
from accounts.table_rules import table_rules
from accounts.tenancy import all_owners_scope
from grants.credentials import authenticate
from tests.accounts.test_table_rules import cascades_from_user
from tests.agents import agent_for, as_owner, grant_key
from tests.contexts.features.vault.lives import content_of, furnish, unzipped
from tests.contexts.kinds.files.samples import upload
from tests.support.browser import check_page

pytestmark = pytest.mark.usefixtures("no_model")

DELETE = "/app/delete-account/"


def tables_with_rows_of(owner_id):
    """By each table's rule, and by any column that is named for a user."""
    with all_owners_scope(), connection.cursor() as cursor:
        found = {
            rule.model._meta.db_table
            for rule in table_rules()
            if cascades_from_user(rule.model, rule.owner_path)
            and rule.model._base_manager.filter(**{rule.owner_path: owner_id}).exists()
        }
        cursor.execute(
            "SELECT table_name, column_name FROM information_schema.columns "
            "WHERE table_schema = 'public' AND column_name IN ('owner_id', 'user_id')"
        )
        for table, column in cursor.fetchall():
            cursor.execute(f"SELECT 1 FROM {table} WHERE {column} = %s", [owner_id])
            found |= {table} if cursor.fetchone() else set()
    return found


def test_deleting_takes_every_row_and_object_and_leaves_others_alone(storage, owner, stranger, signed_in, run_jobs):
    furnish(owner)
    agent_for(owner, "profile:suggest").remember(statement="Still waiting")
    upload(as_owner(stranger), b"Bob's own")
    _grant, key = grant_key(owner, "*:write")
    (other_device := Client()).force_login(owner)
    run_jobs(owner, queue="bulk")
    untouched = content_of(stranger)
    assert len(tables_with_rows_of(owner.pk)) > 15
    assert len(object_storage.contents(object_storage.folder_of(owner))) > 15

    assert signed_in.post(DELETE, {"handle": owner.handle}).url == "/"
    assert tables_with_rows_of(owner.pk) == set()
    assert object_storage.contents(object_storage.folder_of(owner)) == {}
    assert not Session.objects.filter(pk=other_device.session.session_key).exists()
    assert content_of(stranger) == untouched
    with pytest.raises(Unauthorized):
        authenticate(key, path="/mcp")
    with pytest.raises(ValidationError, match="taken"):
        clean_handle(owner.handle)


def test_deleting_needs_the_handle_and_a_recent_sign_in(owner, signed_in):
    assert "nothing was deleted" in signed_in.post(DELETE, {"handle": "someone"}).text
    session = signed_in.session
    del session[SIGNED_IN_AT]
    session.save()
    assert "reauthenticate" in signed_in.post(DELETE, {"handle": owner.handle}).url
    assert User.objects.get(pk=owner.pk).is_active


def test_with_storage_down_the_account_is_shut_now_and_erased_later(me, owner, signed_in, storage_down, run_jobs):
    upload(me, b"an original")
    _grant, key = grant_key(owner, "*:write")
    with storage_down():
        signed_in.post(DELETE, {"handle": owner.handle})
    assert Client().get("/pcp/v1/whoami", headers={"X-Api-Key": key}).status_code == 403
    run_jobs(owner, queue="bulk")
    assert (tables_with_rows_of(owner.pk), object_storage.contents(object_storage.folder_of(owner))) == (set(), {})


def test_a_suspended_owner_with_a_full_account_can_export(me, owner, signed_in):
    me.put_page(source="profile", slug="page", markdown="mine")
    User.objects.filter(pk=owner.pk).update(suspended_at=timezone.now(), max_bytes=1)
    assert unzipped(b"".join(signed_in.post("/app/export/").streaming_content))["profile/page.md"] == b"mine"
    assert "login" in Client().post("/app/export/", headers={"X-Api-Key": grant_key(owner, "*:write")[1]}).url


def test_with_storage_down_an_export_is_a_message_not_half_a_zip(me, signed_in, storage_down):
    upload(me, b"an original")
    with storage_down():
        assert "storage is unavailable" in signed_in.post("/app/export/", follow=True).text


def test_someone_exports_in_the_browser_leaves_and_moves_into_a_new_account(page, owner, stranger, tmp_path):
    furnish(owner)
    before = content_of(owner)
    page.goto("/app/export/")
    check_page(page)
    page.goto(DELETE)
    check_page(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download everything").click()
    download.value.save_as(tmp_path / "export.zip")
    page.get_by_label("Type your handle").fill(owner.handle)
    page.get_by_role("button", name="Delete my account for good").click()
    expect(page.get_by_text("everything in it are deleted")).to_be_visible(timeout=30_000)

    call_command("import", stranger.handle, str(tmp_path / "export.zip"), stdout=io.StringIO())
    assert content_of(stranger) == before
