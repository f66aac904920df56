import json

import pytest

from accounts import object_storage
from accounts.errors import Unavailable
from accounts.models import Job
from accounts.tenancy import owner_scope
from contexts.features.erase.services.facts import erase_fact
from contexts.features.erase.services.items import erase_item
from contexts.features.vault.layout import MANIFEST, vault_folder
from contexts.features.vault.services import mirror
from contexts.features.vault.services.check import check_storage, rewrite_vault
from contexts.features.vault.services.mirror import update_mirror
from tests.contexts.features.vault.lives import exported, furnish, in_storage

pytestmark = pytest.mark.usefixtures("no_model")


@pytest.fixture
def mirrored(owner, run_jobs):
    """The vault's files, once the workers have caught up."""

    def catch_up():
        run_jobs(owner, queue="bulk")
        return in_storage(vault_folder(owner))

    return catch_up


@pytest.fixture
def writes(monkeypatch):
    names, put = [], object_storage.put
    monkeypatch.setattr(object_storage, "put", lambda name, data: (names.append(name), put(name, data)))
    return names


def test_the_vault_in_storage_is_the_export_and_follows_deletions(storage, owner, mirrored):
    def vault_of_export():
        only_exported = ("README", ".oneself/lists/", "旅行/files/", "health/files/")
        return {path: data for path, data in exported(owner).items() if not path.startswith(only_exported)}

    me = furnish(owner)
    assert mirrored() == vault_of_export()
    me.delete_page(source="profile", slug="facts")
    me.sources_delete(id="旅行")
    assert not any(b"Oslo" in data or "辣".encode() in data for data in mirrored().values())
    me.sources_restore(id="旅行")
    assert mirrored() == vault_of_export()


def test_a_page_with_many_versions_costs_no_more_to_mirror(me, owner, mirrored, writes, django_assert_max_num_queries):
    for number in range(20):
        me.remember(statement=f"Fact number {number}")
    assert Job.objects.filter(owner=owner, queue="bulk").count() == 1
    assert len(mirrored()) == 4
    writes.clear()
    me.remember(statement="One more")
    with django_assert_max_num_queries(30):
        mirrored()
    # The manifest, the last history file, the page and its record.
    assert len(writes) == 4


def test_a_long_backlog_is_done_in_turns(me, owner, mirrored, monkeypatch):
    monkeypatch.setattr(mirror, "BATCH", 2)
    monkeypatch.setattr(mirror, "TURN_SECONDS", 0)
    me.put_pages(pages=[{"source": "notes", "slug": f"p{number}", "markdown": "x"} for number in range(5)])
    update_mirror.handler(owner.pk, "")
    assert len(object_storage.contents(f"{vault_folder(owner)}/notes")) == 2
    assert len([path for path in mirrored() if path.startswith("notes/")]) == 5


def test_an_erased_page_leaves_no_file(me, owner, mirrored):
    me.put_page(source="health", slug="secret", markdown="one")
    me.put_page(source="health", slug="secret", markdown="two")
    assert len(mirrored()) == 4
    with owner_scope(owner.pk):
        erase_item(me.access, id="health/secret")
    assert list(mirrored()) == [MANIFEST]


def test_an_erased_fact_leaves_every_stored_version(me, owner, mirrored):
    me.remember(statement="Likes tea")
    erased = me.remember(statement="Keeps a ferret")["id"]
    me.remember(statement="Likes rain")
    assert sum(b"ferret" in data for data in mirrored().values()) == 2
    with owner_scope(owner.pk):
        erase_fact(me.access, id=erased)
    assert not any(b"ferret" in data for data in mirrored().values())
    assert sum(b"Likes tea" in data for data in mirrored().values()) == 2


def test_writes_go_on_while_storage_is_down_and_are_mirrored_later(me, mirrored, storage_down):
    with storage_down():
        assert me.put_page(source="notes", slug="page", markdown="kept")["status"] == "saved"
        with pytest.raises(Unavailable):
            mirrored()
    assert mirrored()["notes/page.md"] == b"kept"


def test_the_manifest_follows_the_account(owner, mirrored):
    mirrored()
    owner.time_zone = "Asia/Shanghai"
    owner.save(update_fields=["time_zone"])
    assert json.loads(mirrored()[MANIFEST])["account"]["time_zone"] == "Asia/Shanghai"


def test_the_daily_check_mends_losses_and_leftovers(me, owner, mirrored):
    me.put_page(source="notes", slug="page", markdown="kept")
    whole, folder = mirrored(), vault_folder(owner)
    object_storage.remove(f"{folder}/notes/page.md")
    for stray in ("notes/unknown.md", ".oneself/notes/frag_gone.json", f"notes/{object_storage.DRAFT}1"):
        object_storage.put(f"{folder}/{stray}", b"stray")
    check_storage.enqueue(owner.pk)
    assert mirrored() == whole


def test_after_a_restore_the_vault_can_be_written_afresh(me, owner, mirrored):
    me.put_page(source="notes", slug="page", markdown="as in the backup")
    whole = mirrored()
    object_storage.put(f"{vault_folder(owner)}/notes/page.md", b"from a later day")
    rewrite_vault(owner.pk)
    assert mirrored() == whole
