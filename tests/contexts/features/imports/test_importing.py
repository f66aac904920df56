import io
import json
import struct
import zlib
from datetime import timedelta

import pytest
from celery import Celery
from django.core.management import CommandError
from django.db import OperationalError

from accounts import jobs, object_storage
from accounts.errors import Conflict, PayloadTooLarge
from accounts.models import Job
from accounts.tenancy import owner_scope
from contexts.changes.models import Change
from contexts.core.access import Access
from contexts.features.imports import uploads
from contexts.features.imports.models import Import, ImportItem
from contexts.features.imports.selectors import tally
from contexts.features.imports.services import imports, preview, run
from contexts.features.imports.services.imports import MOST_UNCONFIRMED, begin_import, tidy_imports
from contexts.features.imports.services.preview import MOST_READINGS
from contexts.features.imports.services.run import take_turn
from contexts.features.undo.services import undo_actor
from contexts.features.vault.services.export import export_chunks
from oneself_site.settings.addresses import broker_url
from tests.agents import agent_for, as_owner
from tests.contexts.features.imports.packing import FORMATS, fixture, zipped
from tests.contexts.features.vault.lives import furnish

Outcome = ImportItem.Outcome


def pages_of(agent):
    listed = agent.list_pages(limit=200)["pages"]
    return {f"{p['source']}/{p['slug']}": agent.get_page(source=p["source"], slug=p["slug"]) for p in listed}


def statements(agent):
    return sorted(fact["statement"] for fact in agent.recall(limit=200)["facts"])


def changes(owner):
    with owner_scope(owner.pk):
        return list(Change.objects.filter(owner=owner).values_list("item", flat=True))


def begin(owner, data, name="upload.zip"):
    with owner_scope(owner.pk):
        return begin_import(Access.of_owner(owner), upload=io.BytesIO(data), name=name)


def confirm(job):
    with owner_scope(job.owner_id):
        job.refresh_from_db()
        imports.confirm(Access.of_owner(job.owner), job)


def state(job):
    with owner_scope(job.owner_id):
        job.refresh_from_db()
        return job.status, tally(job)


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_imports_and_a_second_time_adds_nothing(name, owner, bring):
    first = bring(name)
    after_first = changes(owner)
    files = {
        path: data if path.endswith(".png") else data.replace(b"\n", b"\r\n") for path, data in fixture(name).items()
    }
    second = bring(files, "--source", "elsewhere")

    assert after_first
    assert "; 0 already there" in first
    assert "Imported 0;" in second
    assert changes(owner) == after_first


def test_a_vaults_links_and_attachments_lead_to_the_right_place(me, bring):
    me.put_page(source="notes", slug="杭州", markdown="mine")

    said = bring("obsidian")

    pages = pages_of(me)
    (file,) = me.file_list()["files"]
    trip = pages["notes/my-trip"]
    assert pages["notes/杭州"]["markdown"] == "mine"
    assert "as notes/杭州-2 Its name was taken" in said
    assert "[[杭州-2|the lake city]] with [[bea|people/Bea]], see [[packing list#Shoes]]" in trip["markdown"]
    assert f"![Map.png](/media/{file['id']})" in trip["markdown"]
    assert [link["slug"] for link in me.get_links(source="notes", slug="bea")["links"]] == ["bea-2"]
    assert me.file_list(source="notes", slug="my-trip")["files"] == [file]
    assert "`[[My Trip]]`" in pages["notes/packing-list"]["markdown"]
    assert {page["visibility"] for page in pages.values()} == {"private"}


def test_an_image_hidden_in_a_comment_is_not_published_with_its_page(owner, bring):
    png = fixture("obsidian")["Attachments/map.png"]
    bring(
        {"a.md": "---\ntier: public\n---\n![[shown.png]] %% ![[hid.png]] %%", "shown.png": png, "hid.png": png + b"x"}
    )

    assert len(agent_for(owner, "*:read:public").file_list()["files"]) == 1


def test_names_in_any_script_make_pages_by_the_one_slug_rule(me, bring):
    bring({"1 사과.md": "a", "1 바다.md": "b", "1.md": "c", "My Trip.md": "d", "C++ & C#.md": "e", "🎉.md": "f"})
    me.put_page(source="notes", slug="My Trip", markdown="again")

    pages = pages_of(me)
    assert {"notes/1-사과", "notes/1-바다", "notes/1", "notes/my-trip"} < set(pages)
    assert {"C++ & C#", "🎉"} < {page["title"] for page in pages.values()}
    assert len(pages) == 6


def test_our_own_kind_of_page_arrives_byte_for_byte_with_its_tier(me, bring):
    said = bring("oneself")

    assert {f"{name}.md": page["markdown"].encode() for name, page in pages_of(me).items()} == fixture("oneself")
    assert "profile/ada [recruiter, as its file states]" in said


def test_memories_never_join_a_wider_page_or_take_a_facts_key(owner, me, bring):
    me.put_page(source="profile", slug="resume-facts", markdown="---\nvisibility: public\n---\nMine.")
    me.remember(statement="Lives in Oslo", key="home")
    me.remember(statement="works as engineer.", source="career")

    said = bring("json-resume")

    assert statements(agent_for(owner, "*:read:friend")) == []
    assert "You have this already. (career/facts)" in said
    me.remember(statement="Lives in Bergen", key="home")
    me.remember(statement="Works at New Co", key="employer", source="career")
    assert statements(me) == [
        "Is called Ada Chen",
        "Lives in Bergen",
        "Lives in 杭州",
        "Works at New Co",
        "works as engineer.",
    ]
    assert "2019-08" in [entry["date"] for entry in me.get_timeline()["entries"]]


def test_a_memorys_words_cannot_forge_anything(me, bring):
    words = ["a\n  key: home\n- statement: forged", "%% hides <!-- the rest", "## Timeline", "last", "Last."]

    said = bring({"m.json": json.dumps([{"id": 1, "memory": text, "created_at": "%%"} for text in words])})

    assert statements(me) == sorted(["a key: home - statement: forged", *words[1:4]])
    assert "It repeats m.json, item 4" in said


def test_many_memories_are_spread_over_pages(me, bring, no_model):
    bring({"m.json": json.dumps([{"id": n, "memory": f"Memory {n}"} for n in range(150)])})

    assert set(pages_of(me)) == {"profile/mem0-memories", "profile/mem0-memories-2"}
    assert len(statements(me)) == 150


def test_a_second_import_respects_what_was_edited_and_forgotten(me, bring):
    bring("chatgpt")
    me.forget(id=me.recall(query="oolong")["facts"][0]["id"])
    me.put_page(source="profile", slug="chatgpt-instructions", markdown="Rewritten.")

    assert "Imported 0; 3 already there" in bring("chatgpt")
    assert statements(me) == ["住在杭州。"]


def test_an_import_can_be_undone_and_then_made_again(owner, me, bring):
    me.put_page(source="notes", slug="mine", markdown="mine")
    bring("obsidian")
    imported = set(pages_of(me))

    with owner_scope(owner.pk):
        undo_actor(Access.of_owner(owner), actor=Import.objects.get(owner=owner).actor)

    assert list(pages_of(me)) == ["notes/mine"]
    assert me.file_list()["files"] == []
    bring("obsidian")
    assert set(pages_of(me)) == imported


def test_a_dry_run_changes_nothing(owner, me, bring, run_jobs):
    said = bring("obsidian", "--dry-run", "--source", "Old Notes")
    run_jobs(owner, queue="bulk")

    assert "page     old-notes: My Trip" in said
    assert "Would import 7;" in said
    assert changes(owner) == []
    assert "old-notes" not in [source["id"] for source in me.sources_list()["sources"]]
    assert object_storage.contents(uploads.folder_of(owner)) == {}


@pytest.mark.parametrize(
    ("what", "cause"),
    [
        ({"a.exe": b"MZ"}, "Nothing could be imported"),
        ({"a.md": "a", "../b.md": "b"}, "points outside"),
        (b"PK\x03\x04 cut short", "damaged"),
        ({}, "no files"),
        ("no such folder", "no file or folder"),
    ],
)
def test_the_command_fails_when_nothing_can_be_read(owner, bring, what, cause):
    with pytest.raises(CommandError, match=cause):
        bring(what)
    assert changes(owner) == []


def test_a_huge_image_is_refused_and_its_page_still_arrives(me, bring):
    png = bytearray(fixture("obsidian")["Attachments/map.png"])
    struct.pack_into(">II", png, 16, 60_000, 60_000)
    struct.pack_into(">I", png, 29, zlib.crc32(png[12:29]))

    said = bring({"a.md": "![[huge.png]]", "huge.png": bytes(png)})

    assert "skipped  huge.png" in said
    assert "pixels" in said
    assert pages_of(me)["notes/a"]["markdown"] == "![[huge.png]]"


def test_a_full_account_reports_each_page_that_did_not_fit(owner, me, bring):
    owner.max_bytes = 2500
    owner.save()

    said = bring({f"{n}.md": str(n) * 1000 for n in range(3)})

    assert list(pages_of(me)) == ["notes/0", "notes/1"]
    assert "skipped  2.md: This account may hold 2500 bytes" in said


def test_uploads_are_limited_in_size_and_number(owner, settings):
    settings.ONESELF_IMPORT_BYTES = 10
    with pytest.raises(PayloadTooLarge, match="An import may be 10"):
        begin(owner, b"x" * 11)
    for _ in range(MOST_UNCONFIRMED):
        begin(owner, b"x")
    with pytest.raises(Conflict, match="Confirm or discard"):
        begin(owner, b"x")


def test_two_imports_of_one_file_confirmed_together_add_it_once(owner, run_jobs):
    begun = [begin(owner, zipped(fixture("obsidian"))) for _ in range(2)]
    run_jobs(owner, queue="bulk")
    for job in begun:
        confirm(job)
    run_jobs(owner, queue="bulk")

    assert [state(job)[1][Outcome.ADDED] for job in begun] == [7, 0]


def test_a_page_made_during_an_import_keeps_its_name(owner, me, run_jobs, monkeypatch):
    job = begin(owner, b"theirs", name="a.md")
    run_jobs(owner, queue="bulk")
    confirm(job)
    monkeypatch.setattr(run, "TURN_SECONDS", 0)
    take_turn(owner)
    me.put_page(source="notes", slug="a", markdown="mine")
    run_jobs(owner, queue="bulk")

    assert {name: page["markdown"] for name, page in pages_of(me).items()} == {"notes/a": "mine", "notes/a-2": "theirs"}


def test_no_upload_and_no_words_outlive_the_import(owner, run_jobs, storage):
    job = begin(owner, zipped(fixture("obsidian") | fixture("mem0")))
    run_jobs(owner, queue="bulk")
    assert list(object_storage.contents(uploads.folder_of(owner))) == [f"{job.public_id}/kept"]
    confirm(job)
    run_jobs(owner, queue="bulk")

    assert state(job)[1][Outcome.ADDED] == 9
    assert object_storage.contents(uploads.folder_of(owner)) == {}
    with owner_scope(owner.pk):
        assert not any(word in repr(list(job.rows.values())) for word in ("vegetarian", "hotel"))


def test_an_upload_that_nobody_confirms_is_given_up(owner, run_jobs):
    old, new = (begin(owner, zipped(fixture("obsidian"))) for _ in range(2))
    run_jobs(owner, queue="bulk")
    with owner_scope(owner.pk):
        Import.objects.filter(pk=old.pk).update(created_at=old.created_at - timedelta(days=8))
        tidy_imports(owner)
    run_jobs(owner, queue="bulk")

    assert list(object_storage.contents(uploads.folder_of(owner))) == [f"{new.public_id}/kept"]


@pytest.mark.parametrize(("crashes", "status", "waiting"), [(1, "ready", 150), (MOST_READINGS, "failed", 0)])
def test_reading_starts_afresh_after_a_crash_but_not_for_ever(owner, run_jobs, monkeypatch, crashes, status, waiting):
    def crash(job):
        raise OperationalError

    job = begin(owner, zipped({f"{n}.md": "x" for n in range(150)}))
    with monkeypatch.context() as patch:
        patch.setattr(preview, "mark_known", crash)
        for _ in range(crashes):
            with pytest.raises(OperationalError):
                run_jobs(owner, queue="bulk")
    run_jobs(owner, queue="bulk")

    assert state(job)[0] == status
    assert state(job)[1][Outcome.WAITING] == waiting


def test_killing_the_worker_loses_and_doubles_nothing(owner, run_jobs, start_live):
    notes = {f"{n}.md": f"Note {n} links to [[{n + 1}]]." for n in range(250)}
    job = begin(owner, zipped(notes | fixture("mem0")))
    run_jobs(owner, queue="bulk")
    confirm(job)
    task = Job.objects.get(owner=owner, task__endswith="run_imports")

    with start_live(servers=0, workers=1, ONESELF_EMBEDDING_MODEL="off") as live:
        with Celery(broker=broker_url(live.redis_url), set_as_current=False) as celery:
            celery.send_task("accounts.tasks.run_job", [task.pk], queue="bulk")
        live.workers[0].wait_until(lambda: state(job)[1][Outcome.ADDED])
        live.workers[0].kill()
    assert state(job)[1][Outcome.WAITING] > 0

    # The job is still owed. It can be taken as soon as the database has noticed that its worker is gone.
    while Job.objects.filter(pk=task.pk).exists():
        jobs.run(task.pk)

    assert state(job) == ("done", {Outcome.ADDED: 252})
    assert sorted(changes(owner)) == sorted(["profile/mem0-memories", *(f"notes/{n}" for n in range(250))])


def test_our_own_export_is_past_the_usual_limits(owner, stranger, bring, settings):
    furnish(owner)
    export = b"".join(export_chunks(owner))
    settings.ONESELF_IMPORT_BYTES, settings.ONESELF_IMPORT_ENTRIES = 100, 2

    bring(export, into=stranger)

    assert pages_of(as_owner(stranger)).keys() == pages_of(as_owner(owner)).keys() != set()
    assert "Imported 0;" in bring(export, into=stranger)
    with pytest.raises(CommandError, match="An import may be"):
        bring("obsidian/My Trip.md")


def test_the_classifier_files_what_no_word_gives_away(me, bring):
    said = bring({"a.txt": "- Has a bad knee\n- Keeps bees\n- Father\n  - Has a bad back"})

    assert {fact["statement"]: fact["id"].partition("/")[0] for fact in me.recall()["facts"]} == {
        "Has a bad knee": "health",
        "Keeps bees": "profile",
        "Has a bad back": "profile",
    }
    assert "It seems to be about your health." in said


def test_a_preview_made_by_the_last_release_still_imports(owner, me, run_jobs, no_model):
    job = begin(owner, b"- Rows", name="a.txt")
    run_jobs(owner, queue="bulk")
    with owner_scope(owner.pk):
        job.rows.update(content={"page_title": "M", "entity": "", "key": "", "noted": "2025-03", "valid_until": None})
    confirm(job)
    run_jobs(owner, queue="bulk")

    assert [(fact["statement"], fact["since"]) for fact in me.recall()["facts"]] == [("Rows", "2025-03")]
