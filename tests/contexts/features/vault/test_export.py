import functools
import hashlib
import json
import threading
from contextlib import suppress

import pytest
from django.db import connection, transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts import object_storage
from accounts.errors import Conflict, Invalid, PayloadTooLarge, Refusal
from accounts.models import Usage, User
from accounts.quotas import recount
from accounts.tenancy import owner_scope
from contexts.core.access import Access, Tier
from contexts.features.undo.services import undo_actor
from contexts.features.vault.layout import MANIFEST
from contexts.features.vault.writer import Writer
from contexts.kinds.files.originals import original_name, owners_of
from tests.agents import agent_for, as_owner, grant_key
from tests.cast import make_user
from tests.contexts.features.vault.lives import AWKWARD, content_of, exported, furnish, move_in, vault_of
from tests.contexts.kinds.files.samples import located_picture, upload

pytestmark = pytest.mark.usefixtures("no_model")


@functools.cache
def furnished():
    """One account, and its export, for all the tests here that leave it as it is."""
    owner = furnish(make_user()).access.owner
    return owner, exported(owner)


@pytest.fixture
def ada(db):
    return furnished()[0]


@pytest.fixture
def entries(db):
    return dict(furnished()[1])


def edited(entries, path, change):
    record = json.loads(entries[path])
    change(record)
    return {**entries, path: json.dumps(record).encode()}


def path_of(entries, prefix):
    return next(path for path in entries if path.startswith(prefix))


def test_an_export_is_plain_markdown_and_original_files(entries):
    assert next(iter(entries)) == MANIFEST
    assert entries["旅行/杭州.md"] == AWKWARD.encode()
    assert entries[path_of(entries, "旅行/files/西湖-2024.file_")] == located_picture("JPEG")
    assert any(b"Lives in Oslo" in data for path, data in entries.items() if path.startswith(".oneself/versions/"))


def test_a_new_account_gets_all_of_it_and_a_second_import_adds_nothing(ada, entries, stranger):
    move_in(stranger, entries)
    assert content_of(stranger) == content_of(ada)
    assert {restored.status for restored in move_in(stranger, entries)[1].values()} == {"duplicate"}
    assert content_of(stranger) == content_of(ada)
    charged = Usage.objects.values_list("bytes", "passages").filter(owner=stranger)
    with owner_scope(stranger.pk):
        before = charged.get()
        recount(stranger)
        assert charged.get() == before


def test_an_id_that_was_inert_stays_inert(entries, stranger):
    move_in(stranger, entries)
    assert agent_for(stranger, "profile:write").file_list()["files"] == []


def test_an_import_can_be_undone_and_made_again(ada, entries, stranger):
    actor, _restored = move_in(stranger, entries)
    with owner_scope(stranger.pk):
        undo_actor(Access.of_owner(stranger), actor=actor, since=None)
    assert content_of(stranger).keys() == {"sources", "facts"}
    move_in(stranger, entries)
    again, first = content_of(stranger), content_of(ada)
    assert all(again[item]["state"] == first[item]["state"] for item in first.keys() - {"sources", "facts"})


def test_a_page_whose_name_is_taken_gets_another_once(entries, stranger):
    them = as_owner(stranger)
    them.remember(statement="Was here first")
    assert move_in(stranger, entries)[1]["profile/facts.md"].item == "profile/facts-2"
    them.remember(statement="Edited since", slug="facts-2")
    assert move_in(stranger, entries)[1]["profile/facts.md"].status == "duplicate"
    assert "Bergen" not in them.get_page(source="profile", slug="facts")["markdown"]


def test_a_note_that_differs_is_never_overwritten(entries, stranger):
    move_in(stranger, entries)
    note = path_of(entries, ".oneself/notes/")
    with pytest.raises(Conflict):
        move_in(stranger, edited(entries, note, lambda record: record["state"].update(content="Other words")))


def test_an_export_edited_by_hand_is_taken_as_it_is_now(entries, stranger):
    entries |= {"profile/facts.md": "改过了".encode("utf-16"), "New Source/My Trip.md": b"Added", "cat.gif": b"GIF89a"}
    del entries["career/about.md"]
    assert [item.key for item in vault_of(entries).items() if item.problem] == ["cat.gif"]
    move_in(stranger, entries)
    them = as_owner(stranger)
    assert them.get_page(source="profile", slug="facts")["markdown"] == "改过了"
    assert len(them.get_versions(source="profile", slug="facts")["versions"]) == 4
    assert them.get_page(source="new-source", slug="my-trip")["markdown"] == "Added"
    assert them.get_page(source="career", slug="about")["error"] == "not_found"


def test_the_preview_tells_tiers_and_reports_a_damaged_item_alone(entries):
    entries[".oneself/pages/profile/facts.json"] = b"{"
    items = {item.key: item for item in vault_of(entries).items()}
    assert [key for key, item in items.items() if item.problem] == ["profile/facts.md"]
    assert (items["career/about.md"].tier, items["旅行/杭州.md"].tier) == (Tier.PUBLIC, Tier.FRIEND)


def test_a_newer_format_is_refused_by_name(entries):
    with pytest.raises(Invalid, match="version 3"):
        vault_of({MANIFEST: b'{"format": "oneself-vault", "version": 3, "all": "different"}'})


def test_an_import_keeps_to_the_quota(entries):
    with pytest.raises(PayloadTooLarge):
        move_in(make_user(max_bytes=2500), entries)


def test_other_bytes_cannot_take_over_a_files_address(ada, entries, stranger):
    path = path_of(entries, "health/files/")
    item = path.split(".")[1]
    with pytest.raises(Invalid, match="damaged"):
        move_in(stranger, {**entries, path: b"forged"})
    sha256 = hashlib.sha256(b"forged").hexdigest()
    entries = edited(entries, f".oneself/files/{item}.json", lambda record: record["state"].update(sha256=sha256))
    move_in(stranger, {**entries, path: b"forged"})
    assert ada in owners_of(item)
    assert stranger not in owners_of(item)


JUNK = st.sampled_from([None, 7, "", "\0", "../x", "x" * 300, [], [None], {}, {"hash": 1}, "0001-01-01T00:00:00+14:00"])


@settings(max_examples=60)
@given(data=st.data())
def test_a_made_up_record_is_restored_or_refused(entries, owner, data):
    records = [name for name in entries if name.endswith(".json") and "/versions/" not in name and name != MANIFEST]
    path = records[data.draw(st.integers(0, 19)) % len(records)]

    def spoil(record):
        part = data.draw(st.sampled_from([record, record["state"], *record["history"][:1]]))
        part[sorted(part)[data.draw(st.integers(0, 11)) % len(part)]] = data.draw(JUNK)

    vault = vault_of(edited(entries, path, spoil))
    key = path.removeprefix(".oneself/pages/").replace(".json", ".md") if "/pages/" in path else path
    assert key in {item.key for item in vault.items()}
    with owner_scope(owner.pk):
        with suppress(Refusal):
            assert vault.restore(Access.of_owner(owner), key).status == "saved"
        transaction.set_rollback(True)


def test_an_export_lists_grants_and_receipts_without_secrets_or_trash(me, owner, stranger):
    grant, key = grant_key(owner, "profile:read", label="Cursor")
    me.put_page(source="profile", slug="binned", markdown="thrown away")
    agent_for(owner, "profile:read").get_page(source="profile", slug="binned")
    me.delete_page(source="profile", slug="binned")
    as_owner(stranger).remember(statement="not hers")
    entries = exported(owner)
    assert json.loads(entries[".oneself/lists/grants.jsonl"].splitlines()[0])["actor_label"] == "Cursor"
    assert json.loads(entries[".oneself/lists/receipts.jsonl"])["operation"] == "get_page"
    everything = b"".join(entries.values()).decode()
    for secret in (key, grant.key.digest, User.objects.get(pk=owner.pk).password, "thrown away", "not hers"):
        assert secret not in everything


def test_an_export_is_of_one_moment(me, owner, monkeypatch):
    me.put_page(source="profile", slug="page", markdown="before")
    manifest = Writer.manifest

    def write():
        me.put_page(source="profile", slug="page", markdown="after")
        connection.close()

    def manifest_then_a_write(writer):
        (thread := threading.Thread(target=write)).start()
        thread.join()
        return manifest(writer)

    monkeypatch.setattr(Writer, "manifest", manifest_then_a_write)
    assert exported(owner)["profile/page.md"] == b"before"
    assert me.get_page(source="profile", slug="page")["markdown"] == "after"


def test_an_export_names_an_original_that_storage_has_lost(me, owner):
    item = upload(me, b"lost", "a.txt")["id"]
    object_storage.remove(original_name(object_storage.folder_of(owner), item))
    assert f"profile/files/a.{item}.txt" in exported(owner)["MISSING.txt"].decode()
