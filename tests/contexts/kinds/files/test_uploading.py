import base64
import hashlib
import io
import struct
import zipfile
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts import object_storage
from accounts.models import Usage, User
from accounts.quotas import recount
from accounts.tenancy import owner_scope
from contexts.changes.models import Suggestion
from contexts.changes.services.purge import purge
from contexts.changes.services.suggestions import accept
from contexts.features.erase.services.items import erase_item
from contexts.features.reindex import reindex
from contexts.kinds.files import formats
from contexts.kinds.files.originals import original_name, tidy_originals
from contexts.kinds.files.parsers import OFFICE_CONTAINER
from contexts.kinds.files.services.files import set_attached
from tests.agents import agent_for, as_owner
from tests.contexts.features.erase.places import places_of
from tests.contexts.kinds.files import samples
from tests.contexts.kinds.files.samples import attaching, upload

pytestmark = pytest.mark.usefixtures("no_model")


def stored_ids(owner):
    return set(object_storage.contents(f"{object_storage.folder_of(owner)}/files"))


def usage(owner):
    return Usage.objects.values_list("bytes", "passages").get(owner=owner)


def zipped(**parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as package:
        for name, data in parts.items():
            package.writestr(name, data)
    return stream.getvalue()


def test_each_format_is_known_by_its_content_whatever_it_claims(me):
    files = {
        formats.JPEG: samples.picture("JPEG"),
        formats.PNG: samples.picture("PNG"),
        formats.WEBP: samples.picture("WEBP"),
        formats.GIF: samples.picture("GIF"),
        formats.PDF: samples.resume(),
        formats.DOCX: samples.word("Hello"),
        formats.TEXT: b"<script>alert(1)</script> mentions %PDF-1.4",
    }
    for expected, data in files.items():
        answer = upload(me, data, "x.png", media_type="text/html")
        assert (answer["status"], answer["media_type"]) == ("saved", expected.media_type)
        assert bool(answer["warnings"]) == (expected is not formats.PNG)
    assert upload(me, b"# Hello", "notes.MD")["media_type"] == "text/markdown"


@pytest.mark.parametrize(
    ("data", "error", "cause"),
    [
        (b"", "invalid", "empty"),
        (bytes(range(256)) * 4, "invalid", "not a JPEG"),
        (zipped(**{"xl/workbook.xml": "x"}), "invalid", "spreadsheet"),
        (OFFICE_CONTAINER + b"\0" * 600, "invalid", "old Office"),
        (b"\0\0\0\x18ftypheic" + b"\0" * 40, "invalid", "HEIC"),
        (b"a" * 50_001, "payload_too_large", "at most"),
        (zipped(**{"word/document.xml": b" " * 2_000_000}), "payload_too_large", "ZIP bomb"),
        (
            samples.picture()[:16] + struct.pack(">II", 60_000, 60_000) + samples.picture()[24:],
            "payload_too_large",
            "megapixels",
        ),
    ],
    ids=["empty", "binary", "xlsx", "doc", "heic", "long", "docx bomb", "huge image"],
)
def test_a_refusal_names_its_cause_and_stores_nothing(me, owner, settings, data, error, cause):
    settings.ONESELF_FILE_BYTES, settings.ONESELF_DOCX_UNPACKED_BYTES = 50_000, 1_000_000
    answer = upload(me, data)
    assert answer["error"] == error
    assert cause in answer["message"]
    assert not stored_ids(owner)


def test_base64_is_taken_as_clients_send_it(me):
    data = b"Caf\xc3\xa9 ??>>~~ " * 20 + b"!"
    plain = base64.b64encode(data).decode()
    forms = [base64.encodebytes(data).decode(), f"data:text/plain;base64,{plain}", base64.urlsafe_b64encode(data)]
    first = me.file_upload(data_base64=plain.rstrip("="))
    assert me.file_url(id=first["id"])["sha256"] == hashlib.sha256(data).hexdigest()
    assert {me.file_upload(data_base64=form)["id"] for form in forms} == {first["id"]}
    assert me.file_upload(data_base64="/home/ada/cv.pdf")["error"] == "invalid"


def test_a_name_is_only_a_name(me):
    item = upload(me, b"hello", "C:\\Users\\ada/../简历\r\n\u202etxt.exe")["id"]
    assert me.file_url(id=item)["filename"] == "简历 txt.exe"


def test_a_file_is_stored_read_found_and_erased(storage, me, owner, run_jobs):
    before = usage(owner)
    item = upload(me, samples.pdf("Sails a catamaran", "我住在杭州西湖附近"), "cv.pdf")["id"]
    assert me.extract_file(id=item)["status"] == "pending"
    run_jobs(owner, queue="default")
    assert me.extract_file(id=item)["text"] == me.fetch(id=item)["text"] == "Sails a catamaran\n我住在杭州西湖附近"
    assert [hit["id"] for hit in me.search(query="杭州")["results"]] == [item]
    assert item in me.who_am_i()["markdown"]
    charged = usage(owner)
    with owner_scope(owner.pk):
        recount(owner)
        assert usage(owner) == charged
        erase_item(me.access, id=item)
    run_jobs(owner, queue="default")
    assert (stored_ids(owner), usage(owner), me.search(query="杭州")["results"]) == (set(), before, [])


def test_text_comes_in_pages(me, owner, run_jobs):
    item = upload(me, "一二三四五六七".encode("utf-16"), "a.txt")["id"]
    run_jobs(owner, queue="default")
    first = me.extract_file(id=item, limit=4)
    second = me.extract_file(id=item, limit=4, cursor=first["next_cursor"])
    assert (first["text"], second["text"], second["next_cursor"]) == ("一二三四", "五六七", None)
    assert me.extract_file(id="/etc/passwd")["error"] == "not_found"


def test_reindexing_reads_again_what_met_a_limit(me, owner, run_jobs, settings):
    settings.ONESELF_FILE_TEXT_CHARACTERS = 5
    item = upload(me, b"Sails a catamaran")["id"]
    run_jobs(owner, queue="default")
    assert me.extract_file(id=item)["status"] == "truncated"
    settings.ONESELF_FILE_TEXT_CHARACTERS = 500
    reindex(owner)
    run_jobs(owner, queue="default")
    assert [hit["id"] for hit in me.search(query="catamaran")["results"]] == [item]


def test_the_files_page_is_paged_at_a_fixed_cost(me, signed_in, django_assert_max_num_queries):
    for number in range(51):
        upload(me, b"file %d" % number)
    with django_assert_max_num_queries(15):
        page = signed_in.get("/app/files/")
    assert page.context["paged"].has_next()


def test_an_unreadable_file_says_why_and_keeps_its_original(me, owner, run_jobs):
    item = upload(me, samples.encrypted_pdf(), "locked.pdf")["id"]
    run_jobs(owner, queue="default")
    answer = me.extract_file(id=item)
    assert (answer["status"], answer["text"]) == ("encrypted", "")
    assert "password" in answer["message"]
    assert object_storage.get(original_name(object_storage.folder_of(owner), item)) == samples.encrypted_pdf()


def test_a_file_is_seen_through_its_source_or_a_page_that_attaches_it(me, owner, stranger):
    item = upload(me, b"blood test", "lab.txt", source="health")["id"]
    recruiter = agent_for(owner, "career:read:recruiter", "health:read:friend")
    for caller in (recruiter, as_owner(stranger)):
        assert caller.file_url(id=item)["error"] == caller.extract_file(id=item)["error"] == "not_found"
        assert caller.file_list()["files"] == []
    me.put_page(source="career", slug="cv", markdown=attaching(item, tier="recruiter"))
    assert recruiter.file_list(source="career", slug="cv")["files"] == [recruiter.file_url(id=item)]
    assert recruiter.file_list(source="health")["files"] == []
    me.sources_delete(id="health")
    assert recruiter.file_url(id=item)["error"] == "not_found"


def test_attaching_a_file_out_of_sight_gives_nothing(me, owner):
    item = upload(me, b"blood test", source="health")["id"]
    writer = agent_for(owner, "career:write")
    assert writer.put_page(source="career", slug="bait", markdown=attaching(item, tier="private"))["status"] == "saved"
    assert writer.file_url(id=item)["error"] == "not_found"
    with owner_scope(owner.pk):
        set_attached(me.access, id=item, page="career/bait", attached=True)
    assert writer.file_url(id=item)["id"] == item


def test_a_hidden_file_is_no_duplicate(me, owner):
    item = upload(me, b"same bytes")["id"]
    again = upload(me, b"same bytes", "other.txt")
    assert (again["status"], again["id"]) == ("duplicate", item)
    assert upload(agent_for(owner, "profile:suggest:public"), b"same bytes")["status"] == "pending"


def test_a_suggested_file_is_stored_once_and_kept_while_it_can_be_reopened(owner, run_jobs):
    asker = agent_for(owner, "profile:suggest")
    first, again = upload(asker, b"may I?"), upload(asker, b"may I?")
    assert (first["status"], again["id"]) == ("pending", first["id"])
    assert asker.file_url(id=first["id"])["error"] == "not_found"
    tidy_originals(owner)
    run_jobs(owner, queue="default")
    assert stored_ids(owner) == {first["id"]}
    with owner_scope(owner.pk):
        Suggestion.objects.update(status="rejected", decided_at=timezone.now())
    assert upload(asker, b"may I?")["status"] == "duplicate"
    tidy_originals(owner)
    run_jobs(owner, queue="default")
    assert stored_ids(owner) == {first["id"]}
    with owner_scope(owner.pk):
        Suggestion.objects.update(decided_at=timezone.now() - timedelta(days=31))
        purge(owner)
    tidy_originals(owner)
    run_jobs(owner, queue="default")
    assert not stored_ids(owner)


def test_a_suggested_file_can_be_accepted_or_erased(me, owner, run_jobs):
    asker = agent_for(owner, "profile:suggest")
    taken, erased = upload(asker, samples.picture()), upload(asker, b"never wanted")
    with owner_scope(owner.pk):
        accept(me.access, id=taken["approval_url"].split("/")[-2])
        erase_item(me.access, id=erased["id"])
    run_jobs(owner, queue="default")
    assert stored_ids(owner) == {taken["id"]}
    assert asker.extract_file(id=taken["id"])["status"] == "image"


def test_bytes_left_by_a_crash_go_after_a_day(me, owner, run_jobs):
    kept = upload(me, samples.picture())["id"]
    object_storage.put(original_name(object_storage.folder_of(owner), "file_stray"), b"half an upload")
    for days, left in [(0, {kept, "file_stray"}), (2, {kept})]:
        with time_machine.travel(timezone.now() + timedelta(days=days)):
            tidy_originals(owner)
        run_jobs(owner, queue="default")
        assert stored_ids(owner) == left


def test_a_full_account_refuses_a_file_and_keeps_none_of_it(owner):
    User.objects.filter(pk=owner.pk).update(max_bytes=1050)
    me = as_owner(User.objects.get(pk=owner.pk))
    assert upload(me, b"a" * 1000)["error"] == "payload_too_large"
    assert (stored_ids(owner), usage(owner)) == (set(), (0, 0))
    assert upload(me, b"a" * 500)["status"] == "saved"


def test_a_long_text_does_not_use_up_the_last_passages(me, owner, run_jobs):
    User.objects.filter(pk=owner.pk).update(max_passages=3)
    item = upload(me, b"A long sentence about kayaks.\n" * 500, "long.txt")["id"]
    run_jobs(owner, queue="default")
    assert usage(owner)[1] == 1
    assert len(me.extract_file(id=item)["text"]) == 15_000


def test_with_storage_down_an_upload_is_unavailable_and_leaves_no_row(me, storage_down):
    with storage_down():
        assert upload(me, b"hello")["error"] == "unavailable"
    assert me.file_list()["files"] == []
    assert upload(me, b"hello")["status"] == "saved"


def test_an_erased_files_name_is_in_no_unused_upload_link(me, owner, run_jobs):
    me.file_upload(filename="biopsy.txt")
    id = me.file_upload(filename="biopsy.txt", data_base64=base64.b64encode(b"benign").decode())["id"]
    with owner_scope(owner.pk):
        erase_item(me.access, id=id)
    run_jobs(owner)
    assert places_of(owner, "biopsy") == set()
