import hashlib
import io
import itertools
import json
import subprocess
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import httpx2
import psycopg
import pytest
from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from psycopg.conninfo import make_conninfo

from accounts.tenancy import owner_scope
from contexts.core.access import Access
from grants.keys import create_api_key
from oneself_site.backups import database
from oneself_site.backups.archive import BackupError
from oneself_site.backups.create import take_backup
from oneself_site.backups.storage import open_if_present
from oneself_site.local.binaries import ensure_binaries
from oneself_site.local.postgres import SUPERUSER
from tests.cast import make_user
from tests.support.operating import oneself
from tests.support.services import CHECKOUT

pytestmark = pytest.mark.usefixtures("db")

PAGES = "/pcp/v1/pages/profile"
RELEASE_0_1 = CHECKOUT / "tests/compatibility/frozen/0.1.0"


def text_of(number):
    return f"# Page {number}\r\n我不吃辣 \\. \t{number}  "


@pytest.fixture(scope="module")
def taken(live, django_db_blocker, tmp_path_factory):
    """A backup taken while an agent writes numbered pages as fast as it can."""
    path = tmp_path_factory.mktemp("backups") / "备份 1.zip"
    with django_db_blocker.unblock():
        owner = make_user()
        with owner_scope(owner.pk):
            key = create_api_key(Access.of_owner(owner), label="Writer", allow=["*:write"]).key
        stored = default_storage.save(f"backup-test/{owner.handle}/照片.bin", io.BytesIO(bytes(range(256))))
        acknowledged, under_way, done = [], threading.Event(), threading.Event()

        def write():
            with httpx2.Client(base_url=live.url, headers={"X-Api-Key": key}, timeout=60, trust_env=False) as agent:
                for number in itertools.takewhile(lambda _: not done.is_set(), range(400)):
                    agent.put(f"{PAGES}/load-{number}", json={"markdown": text_of(number)}).raise_for_status()
                    acknowledged.append(number)
                    if number == 2:
                        under_way.set()

        with ThreadPoolExecutor(1) as threads:
            writer = threads.submit(write)
            writer.add_done_callback(lambda _: under_way.set())
            under_way.wait()
            before = len(acknowledged)
            try:
                take_backup(path)
            finally:
                done.set()
            writer.result()
    yield SimpleNamespace(path=path, owner=owner, key=key, stored=stored, before=before)
    default_storage.delete(stored)


def rewritten(path, target, change):
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(target, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, change(name, source.read(name)))
    return target


def with_manifest(path, target, edit):
    def change(name, content):
        if name != "manifest.json":
            return content
        manifest = json.loads(content)
        edit(manifest)
        return json.dumps(manifest)

    return rewritten(path, target, change)


def test_a_backup_taken_under_load_restores_into_an_empty_instance(taken, empty_instance, start_live):
    restored = oneself("restore", taken.path, **empty_instance)
    assert restored.returncode == 0, restored.stderr
    assert Path(empty_instance["ONESELF_STORAGE_URL"], taken.stored).read_bytes() == bytes(range(256))

    with (
        start_live(**empty_instance, ONESELF_EMBEDDING_MODEL="off") as copy,
        httpx2.Client(base_url=copy.url, headers={"X-Api-Key": taken.key}, timeout=60, trust_env=False) as agent,
    ):
        answers = (agent.get(f"{PAGES}/load-{number}") for number in itertools.count())
        texts = [answer.json()["markdown"] for answer in itertools.takewhile(lambda a: a.is_success, answers)]
        assert len(texts) >= taken.before
        assert texts == [text_of(number) for number in range(len(texts))]
        assert agent.put(f"{PAGES}/after", json={"markdown": "Kayak"}).json()["status"] == "saved"

    with psycopg.connect(empty_instance["DATABASE_URL"]) as restored_database:
        assert restored_database.execute("SELECT FROM changes_change").rowcount == 0, "row security was lost"
        restored_database.execute("SELECT set_config('oneself.owner', %s, true)", [str(taken.owner.pk)])
        changes = restored_database.execute("SELECT FROM changes_change WHERE item LIKE 'profile/load-%'").rowcount
        assert changes == len(texts)
        rewrites = "SELECT FROM accounts_job WHERE owner_id = %s AND task = 'check_storage'"
        assert restored_database.execute(rewrites, [taken.owner.pk]).rowcount == 1


def test_restore_overwrites_only_when_asked_and_a_failure_changes_nothing(taken, empty_instance, tmp_path):
    stray = Path(empty_instance["ONESELF_STORAGE_URL"], "stray")
    stray.parent.mkdir()
    stray.touch()
    with psycopg.connect(empty_instance["DATABASE_URL"], autocommit=True) as target:
        target.execute("CREATE TABLE precious AS SELECT 1")

        def untouched():
            return stray.exists() and target.execute("SELECT to_regclass('precious')").fetchone() != (None,)

        assert "add --replace" in oneself("restore", taken.path, **empty_instance).stderr
        assert untouched()

        short = with_manifest(taken.path, tmp_path / "short.zip", lambda m: m["rows"].update(accounts_user=10**6))
        assert "missing rows of accounts_user" in oneself("restore", short, "--replace", **empty_instance).stderr
        assert untouched()

        assert oneself("restore", taken.path, "--replace", **empty_instance).returncode == 0
        assert not stray.exists()
        assert target.execute("SELECT to_regclass('precious')").fetchone() == (None,)


def test_an_instance_with_accounts_is_not_empty(taken, folder_storage):
    with pytest.raises(CommandError, match="already holds data"):
        call_command("restore", taken.path)


def test_a_cut_or_altered_backup_is_refused(taken, tmp_path):
    whole, damaged = taken.path.read_bytes(), tmp_path / "damaged.zip"
    call_command("restore", taken.path, "--check", stdout=io.StringIO())
    for length in (0, 100, len(whole) // 2, len(whole) - 1):
        damaged.write_bytes(whole[:length])
        with pytest.raises(CommandError, match="cut short"):
            call_command("restore", damaged)
    for member in ("database.dump", f"storage/{taken.stored}"):
        rewritten(taken.path, damaged, lambda name, content, member=member: content[:-1] if name == member else content)
        with pytest.raises(CommandError, match="damaged"):
            call_command("restore", damaged)


def test_a_backup_from_a_newer_version_is_refused(taken, tmp_path):
    newer = with_manifest(taken.path, tmp_path / "newer.zip", lambda m: m["migrations"].append(["accounts", "9999"]))
    with pytest.raises(CommandError, match="Upgrade first"):
        call_command("restore", newer)


def test_a_backup_is_private_and_never_replaces_a_file(taken):
    assert taken.path.stat().st_mode & 0o077 == 0
    with pytest.raises(CommandError, match="already exists"):
        call_command("backup", taken.path)
    assert list(taken.path.parent.iterdir()) == [taken.path]


def test_files_that_come_or_go_around_the_snapshot_are_kept(storage, tmp_path, monkeypatch):
    going = default_storage.save("backup-test/going", io.BytesIO(b"old"))
    real_snapshot = database.snapshot

    def snapshot_amid_changes():
        default_storage.save("backup-test/coming", io.BytesIO(b"new"))
        default_storage.delete(going)
        return real_snapshot()

    monkeypatch.setattr(database, "snapshot", snapshot_amid_changes)
    names = take_backup(tmp_path / "backup.zip").stored_names
    assert {"backup-test/going", "backup-test/coming"} == set(names)
    assert open_if_present(going) is None


def as_superuser(url):
    return psycopg.connect(make_conninfo(url, user=SUPERUSER), autocommit=True)


def test_a_backup_restores_from_a_database_with_other_extensions(taken, empty_instance, tmp_path):
    url, backup = empty_instance["DATABASE_URL"], tmp_path / "backup.zip"
    with as_superuser(url) as administrator:
        administrator.execute("CREATE EXTENSION pg_stat_statements")
        administrator.execute("CREATE SCHEMA tools; CREATE EXTENSION pgstattuple SCHEMA tools")
        administrator.execute("CREATE TABLE tools.not_ours AS SELECT 1")
    with zipfile.ZipFile(taken.path) as source, source.open("database.dump") as dump:
        rows = json.loads(source.read("manifest.json"))["rows"]
        with database.replaced(dump, rows=rows, url=url):
            pass

    assert "scratch database gave every row" in oneself("backup", backup, "--trial", **empty_instance).stdout

    # As 0.1.0 dumped it: with every extension but vector.
    pg_dump = [ensure_binaries(settings.ONESELF_CACHE_DIR) / "pg_dump", "-Fc", "--exclude-extension=vector"]
    old_dump = subprocess.check_output([*pg_dump, make_conninfo(url, user=SUPERUSER)])
    with database.replaced(io.BytesIO(old_dump), rows=rows, url=url), as_superuser(url) as administrator:
        assert administrator.execute("SELECT FROM tools.not_ours").rowcount == 1


def test_only_a_trial_claims_that_a_backup_restores(taken, tmp_path):
    def output(*arguments):
        call_command("restore", *arguments, stdout=(stream := io.StringIO()))
        return stream.getvalue()

    short = with_manifest(taken.path, tmp_path / "short.zip", lambda m: m["rows"].update(accounts_user=10**6))
    assert "has not been restored" in output(short, "--check")
    with pytest.raises(CommandError, match="missing rows of accounts_user"):
        output(short, "--trial")
    with psycopg.connect(settings.ONESELF_DATABASE_URL) as connection:
        assert not connection.execute("SELECT FROM pg_database WHERE datname LIKE 'oneself_scratch%'").rowcount


def test_a_failed_load_gives_the_reason_of_postgresql(taken, empty_instance):
    url = empty_instance["DATABASE_URL"]
    with as_superuser(url) as administrator:
        administrator.execute("DROP EXTENSION vector")
    with (
        zipfile.ZipFile(taken.path) as source,
        pytest.raises(BackupError, match=r"psql failed:\n.*type .*vec.* does not exist"),
        database.replaced(source.open("database.dump"), rows={}, url=url),
    ):
        pass


def test_a_file_that_cannot_be_stored_leaves_the_old_files_alone(taken, empty_instance, tmp_path):
    storage, backup = Path(empty_instance["ONESELF_STORAGE_URL"]), tmp_path / "backup.zip"
    storage.mkdir()
    for name in ("kept", "z"):
        (storage / name).write_text("old")
    # `z` is a file, so `z/blocked` cannot be written.
    members = {f"storage/{name}": hashlib.sha256(b"new").hexdigest() for name in ("added", "kept", "z/blocked")}
    only_the_dump = lambda m: {"database.dump": m["sha256"]["database.dump"]}  # noqa: E731
    with_manifest(taken.path, backup, lambda m: m.update(sha256=only_the_dump(m) | members))
    with zipfile.ZipFile(backup, "a") as archive:
        for name in members:
            archive.writestr(name, b"new")

    assert "old data is unchanged" in oneself("restore", backup, "--replace", **empty_instance).stderr
    assert {path.name: path.read_text() for path in storage.iterdir()} == {"kept": "old", "z": "old"}


def test_a_failure_after_the_load_says_that_the_old_data_is_gone_and_can_be_retried(empty_instance):
    with psycopg.connect(empty_instance["DATABASE_URL"], autocommit=True) as target:
        # A backup of 0.1.0 lacks this table, so a migration makes it, and finds its name taken.
        target.execute("CREATE VIEW pages_factversion AS SELECT 1")
        failed = oneself("restore", RELEASE_0_1 / "backup.zip", "--replace", **empty_instance)
        target.execute("DROP VIEW pages_factversion")

    assert (failed.returncode, "Traceback" in failed.stderr) == (1, False)
    assert all(words in failed.stderr for words in ("old data is gone", "already exists", "--replace"))
    assert oneself("restore", RELEASE_0_1 / "backup.zip", "--replace", **empty_instance).returncode == 0


def test_a_backup_is_never_written_to_the_storage_or_restored_from_it(folder_storage):
    # The folder does not exist, so that without the check a backup fails rather than fills the disk.
    for command in ("backup", "restore"):
        with pytest.raises(CommandError, match="inside the storage folder"):
            call_command(command, Path(folder_storage, "absent", "backup.zip"))


def test_a_stored_file_that_cannot_be_read_is_not_blamed_on_the_backups_folder(folder_storage, tmp_path_factory):
    loop = Path(default_storage.path(default_storage.save("any", io.BytesIO()))).with_name("loop")
    loop.symlink_to(loop)
    with pytest.raises(CommandError, match=r"Cannot read .*loop"):
        call_command("backup", tmp_path_factory.mktemp("backups") / "new.zip")
