import base64
import random
import stat
import zipfile
from datetime import timedelta

import pytest

from accounts import object_storage
from accounts.errors import Unavailable
from accounts.models import Usage, User
from accounts.quotas import recount
from accounts.tenancy import owner_scope
from contexts.core.access import Access
from contexts.features.vault.services.account_deletion import delete_account
from contexts.features.vault.services.export import export_chunks
from oneself_site.backups.storage import stored_names
from oneself_site.monitoring import checkups
from publicsite.sites import storage
from tests.agents import agent_for, grant_key
from tests.contexts.features.imports.packing import zipped
from tests.publicsite.sites.builder import HOME, files_in, go_live, put

SITE = {"index.html": HOME, "css/site.css": "h1 { color: teal }"}


def kept(me, answer):
    return files_in(base64.b64decode(me.get_site(release_id=answer["id"])["archive_base64"]))


def used(owner):
    return Usage.objects.get(owner=owner).bytes


def link_named(name):
    link = zipfile.ZipInfo(name)
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    return link


def test_every_site_operation_needs_the_flag(owner, me):
    id = put(me)["id"]
    for flag in (False, True):
        agent = agent_for(owner, "profile:read" if flag else "*:publish", site_write=flag)
        answers = [agent.list_sites(), agent.get_site(), put(agent)]
        answers += [agent.preview_site(id=id), agent.activate_site(release_id=id)]
        assert {answer.get("error") for answer in answers} == {None if flag else "forbidden"}


def test_the_starter_is_a_site_with_nothing_to_warn_of(me):
    starter = me.get_site()
    answer = me.put_site(archive_base64=starter["archive_base64"])
    assert (answer["status"], answer["warnings"], answer["files"]) == ("saved", [], starter["files"])


def test_a_zip_can_be_sent_as_a_multipart_file(http, owner, me):
    headers = {"X-Api-Key": grant_key(owner, "profile:read", site_write=True)[1]}
    sent = {"files": {"archive": ("site.zip", zipped(SITE))}, "data": {"note": "青色"}}
    assert http.post("/pcp/v1/site/releases", headers=headers, **sent).json()["files"] == sorted(SITE)
    assert [release["note"] for release in me.list_sites()["releases"]] == ["青色"]


def test_the_same_files_are_one_release_however_they_were_zipped(me):
    first = put(me, SITE)
    from_a_mac = {f"my site/{name}": text for name, text in SITE.items()}
    from_a_mac |= {"__MACOSX/my site/._index.html": "x", "my site/.DS_Store": "x", "my site/css/": ""}
    from_windows = {name.replace("/", "\\"): "\ufeff" + text for name, text in SITE.items()}
    for files in (from_a_mac, from_windows, zipped(SITE, zipfile.ZIP_STORED)):
        again = put(me, files)
        assert (again["status"], again["id"], again["warnings"]) == ("duplicate", first["id"], [])
    assert put(me, SITE | {"index.html": "Changed"})["id"] != first["id"]
    assert kept(me, first)["index.html"] == HOME.encode()


def test_hidden_and_tools_files_are_left_out_and_named(me):
    extras = [".env", "site/.git/HEAD", "site/node_modules/x/x.js", "site/oneself.json"]
    answer = put(me, {"site/index.html": HOME, **dict.fromkeys(extras, "secret")})
    assert list(kept(me, answer)) == ["index.html"]
    assert all(name in answer["warnings"][0] for name in (".env", ".git", "node_modules", "oneself.json"))


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_a_page_in_another_encoding_keeps_its_words(me, encoding):
    page = "<h1>我住在杭州西湖附近</h1>"
    assert kept(me, put(me, {"index.html": page.encode(encoding)}))["index.html"].decode() == page


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (b"", "not a ZIP"),
        (HOME.encode(), "not a ZIP"),
        (zipped(SITE)[:-30], "damaged"),
        (zipped(SITE, zipfile.ZIP_STORED).replace(b"teal", b"pink"), "“site.css” is damaged"),
        (zipped(SITE, zipfile.ZIP_BZIP2), "compression"),
        ({}, "no index.html"),
        ({"about.html": HOME}, "no index.html"),
        ({"dist/index.html": HOME, "package.json": "{}"}, "“dist/index.html”"),
        ({"Index.HTML": HOME}, "“Index.HTML”"),
        (SITE | {"../outside.html": ""}, "points outside"),
        (SITE | {"/etc/outside": ""}, "points outside"),
        (SITE | {"./index.html": "Another"}, "index.html: Two entries"),
        (SITE | {link_named("photo.png"): "../photo.png"}, "photo.png: It is a symbolic link"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused_with_its_cause_and_leaves_nothing(owner, me, sent, cause):
    answer = put(me, sent)
    assert (answer["error"], cause in answer["message"]) == ("invalid", True), answer
    assert (me.list_sites()["releases"], object_storage.contents(storage.releases_folder(owner))) == ([], {})


def test_bad_arguments_are_named(me):
    assert "“archive_base64” is not base64" in me.put_site(archive_base64="站点!")["message"]
    assert "“note” must be one line" in put(me, note="a\nb")["message"]
    assert me.get_site(release_id="release_0")["error"] == "not_found"


@pytest.mark.parametrize(
    ("limit", "exactly"),
    [("BYTES", len(zipped(SITE))), ("FILES", 2), ("UNPACKED_BYTES", sum(map(len, SITE.values())))],
)
def test_each_limit_holds_to_the_unit(me, settings, limit, exactly):
    setattr(settings, f"ONESELF_SITE_{limit}", exactly - 1)
    answer = put(me, SITE)
    assert answer["error"] == "payload_too_large"
    assert f"the limit is {exactly - 1}." in answer["message"]
    setattr(settings, f"ONESELF_SITE_{limit}", exactly)
    assert put(me, SITE)["status"] == "saved"


def test_a_bomb_is_refused_by_the_size_that_it_declares(me):
    answer = put(me, SITE | {"zeros.bin": bytes(100 * 2**20)})
    assert (answer["error"], "unpacks to" in answer["message"]) == ("payload_too_large", True)


@pytest.mark.parametrize(
    ("markup", "warning"),
    [
        ('<script src="https://cdn.example.com/x.js"></script>', "another host"),
        ("<link href=//fonts.example.com/x.css rel=stylesheet>", "another host"),
        ('<script type="module" src="/assets/app.js"></script>', "starts with /"),
        ('<a href="https://example.com">Out</a>', "_blank"),
        ("<FORM>", "Forms"),
        ("".join(f"<script>{number}</script>" for number in range(31)), "first 30"),
        ("<p>" * 100_001, "too large to check"),
        ('<a href="https://example.com" target=_blank><img src="/media/file_1"></a><!-- <form> -->', None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_the_sandbox_would_stop_is_a_warning(me, markup, warning):
    warnings = put(me, {"index.html": markup})["warnings"]
    assert [warning in each for each in warnings] == ([True] if warning else [])


def test_a_release_counts_against_the_quota_until_it_is_deleted(signed_in, owner, me, run_jobs):
    id = put(me, SITE)["id"]
    size = me.list_sites()["releases"][0]["byte_size"]
    assert used(owner) == size
    with owner_scope(owner.pk):
        recount(owner)
    assert used(owner) == size

    owner.max_bytes = size + 1000
    assert put(me, SITE | {"noise.bin": random.Random(1).randbytes(1000)})["error"] == "payload_too_large"
    signed_in.post(f"/app/public/site/releases/{id}/delete/")
    run_jobs(owner)
    assert (used(owner), object_storage.contents(storage.releases_folder(owner))) == (0, {})


def test_while_storage_is_down_no_release_is_made(owner, me, monkeypatch):
    def refuse(name, data):
        raise Unavailable("Storage is down.")

    monkeypatch.setattr(object_storage, "put", refuse)
    assert put(me)["error"] == "unavailable"
    assert (me.list_sites()["releases"], used(owner)) == ([], 0)


def test_old_bytes_that_no_release_claims_are_swept(owner, me, monkeypatch):
    id = put(me)["id"]
    object_storage.put(storage.stored_name(owner, "release_cut_short"), b"x")
    for age, left in ((timedelta(days=1), {id, "release_cut_short"}), (timedelta(days=-1), {id})):
        monkeypatch.setattr(storage, "_STRAY_AFTER", age)
        storage.discard_strays.handler(owner.pk, "")
        assert object_storage.contents(storage.releases_folder(owner)).keys() == left


def test_a_release_is_exported_backed_up_and_erased_with_its_account(owner):
    id = go_live(owner, SITE)
    exported = files_in(b"".join(export_chunks(owner)))
    assert files_in(exported[f"site releases/{id}.zip"]) == {name: text.encode() for name, text in SITE.items()}
    assert id.encode() in exported[".oneself/lists/site.jsonl"]
    assert storage.stored_name(owner, id) in stored_names()

    assert delete_account(Access.of_owner(owner))
    assert object_storage.get(storage.stored_name(owner, id)) is None
    assert not User.objects.filter(handle=owner.handle).exists()


def test_the_doctor_names_a_release_that_storage_lost(owner, me):
    name = storage.stored_name(owner, id := put(me)["id"])
    data = object_storage.get(name)
    object_storage.remove(name)
    with pytest.raises(checkups.Problem, match=f"{owner.handle}/{id}"):
        checkups.site_releases()
    assert "missing from storage" in me.get_site(release_id=id)["message"]
    object_storage.put(name, data)
    assert checkups.site_releases().endswith("are in storage.")
