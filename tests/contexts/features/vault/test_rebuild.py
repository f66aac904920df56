import io
import json
import zipfile

import pytest
from allauth.account.models import EmailAddress
from django.core import mail
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts import object_storage
from accounts.models import User
from accounts.services import add_verified_user
from accounts.tenancy import owner_scope
from contexts.features.erase.services.facts import erase_fact
from contexts.features.erase.services.items import erase_item
from contexts.features.vault.layout import MANIFEST, vault_folder
from contexts.features.vault.services.check import check_storage
from tests.agents import as_owner
from tests.contexts.features.vault.lives import content_of, exported, furnish, in_storage, unzipped
from tests.contexts.kinds.files.samples import upload
from tests.support.operating import oneself
from tests.support.s3 import storage_at

pytestmark = pytest.mark.usefixtures("no_model")


def lose_rows_of(owner):
    with owner_scope(owner.pk):
        User.objects.filter(pk=owner.pk).delete()


def rebuild(*arguments):
    output = io.StringIO()
    call_command("rebuild", *arguments, stdout=output, stderr=output)
    return output.getvalue()


def without_authors_kinds(entries):
    """Grants and imports come back as names, and what is only listed does not come back."""
    kept = {path: data for path, data in entries.items() if not path.startswith(".oneself/lists/")}
    return {path: data.replace(b'"kind": "former"', b'"kind": "grant"') for path, data in kept.items()}


def test_a_new_database_is_filled_from_s3_alone(s3, owner, run_jobs, empty_instance, tmp_path):
    url = s3.url_of(owner.handle)
    with storage_at(url):
        furnish(owner)
        run_jobs(owner, queue="bulk")
        before = exported(owner)
    instance = empty_instance | {"ONESELF_STORAGE_URL": url, "ONESELF_EMBEDDING_MODEL": "off"}
    rebuilt = oneself("rebuild", **instance)
    assert f"{owner.handle}: " in rebuilt.stdout, rebuilt.stderr
    assert oneself("export", owner.handle, tmp_path / "after.zip", **instance).returncode == 0
    assert without_authors_kinds(unzipped((tmp_path / "after.zip").read_bytes())) == without_authors_kinds(before)


def test_content_returns_and_nothing_deleted_forgotten_or_erased_does(folder_storage, owner, run_jobs):
    me = furnish(owner)
    forgotten = me.remember(statement="Keeps a ferret")["id"]
    erased = me.remember(statement="Has a second ferret")["id"]
    for slug in ("deleted", "erased"):
        me.put_page(source="notes", slug=slug, markdown="Keeps a ferret")
    me.put_page(source="health", slug="in-a-deleted-source", markdown="Keeps a ferret")
    run_jobs(owner, queue="bulk")
    me.forget(id=forgotten)
    me.delete_page(source="notes", slug="deleted")
    me.sources_delete(id="health")
    with owner_scope(owner.pk):
        erase_fact(me.access, id=erased)
        erase_item(me.access, id="notes/erased")
    run_jobs(owner, queue="bulk")
    before = content_of(owner, with_last_authors=True)
    lose_rows_of(owner)

    assert f"{owner.handle}: " in rebuild()
    again = User.objects.get(handle=owner.handle)
    assert content_of(again, with_last_authors=True) == before
    assert "second ferret" not in str(before)
    assert as_owner(again).search(query="ferret")["results"] == []
    assert as_owner(again).search(query="Bergen")["results"]
    assert "No account was rebuilt" in rebuild()


def test_the_owner_signs_in_again_by_mail_and_a_suspension_holds(folder_storage, owner, run_jobs, client, settings):
    settings.ONESELF_SENDS_MAIL = True
    owner.suspended_at, owner.is_superuser = timezone.now(), True
    owner.save()
    run_jobs(owner)
    lose_rows_of(owner)
    rebuild()
    again = User.objects.get(handle=owner.handle)
    assert (again.has_usable_password(), again.is_suspended, again.is_superuser) == (False, True, False)
    assert EmailAddress.objects.get(user=again).verified
    assert "Forgot your password?" in client.get("/accounts/login/").text
    client.post("/accounts/password/reset/", {"email": owner.email})
    assert "/accounts/password/reset/key/" in mail.outbox[-1].body


def test_damage_stops_an_account_until_the_operator_accepts_the_loss(folder_storage, me, owner, run_jobs):
    for slug in ("good", "spoilt"):
        me.put_page(source="notes", slug=slug, markdown=slug)
    upload(me, b"an original")
    run_jobs(owner, queue="bulk")
    object_storage.put(f"{vault_folder(owner)}/.oneself/pages/notes/spoilt.json", b"")
    stored = in_storage(object_storage.folder_of(owner))
    lose_rows_of(owner)
    with pytest.raises(CommandError, match="not rebuilt: 1"):
        rebuild()
    shut = User.objects.get(handle=owner.handle)
    assert not shut.is_active
    check_storage.enqueue(shut.pk)
    run_jobs(shut, queue="bulk")
    assert in_storage(object_storage.folder_of(owner)) == stored
    assert "2 items\n  skipped notes/spoilt.md" in rebuild("--skip-damaged")
    assert User.objects.get(handle=owner.handle).is_active
    assert len(as_owner(shut).get_versions(source="notes", slug="good")["versions"]) == 1


def test_whoever_took_the_handle_meanwhile_gets_nothing_unless_the_operator_says(folder_storage, me, owner, run_jobs):
    me.put_page(source="notes", slug="mine", markdown="private")
    item = upload(me, b"an original")["id"]
    run_jobs(owner, queue="bulk")
    lose_rows_of(owner)
    newcomer = add_verified_user(handle=owner.handle, email=owner.email, password=None)
    run_jobs(newcomer)
    with pytest.raises(CommandError):
        rebuild()
    assert as_owner(newcomer).list_pages()["pages"] == []
    rebuild(owner.handle, "--merge")
    assert content_of(newcomer)[item]["bytes"] == b"an original"


def test_export_writes_a_private_file_or_says_why_not(me, owner, tmp_path):
    call_command("export", owner.handle, tmp_path / "out.zip", stdout=io.StringIO())
    assert [(path.name, path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [("out.zip", 0o600)]
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert json.loads(archive.read(MANIFEST))["version"] == 2
    with pytest.raises(CommandError, match="No such file or directory"):
        call_command("export", owner.handle, tmp_path / "nowhere" / "out.zip")
