import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.utils import timezone

from accounts import object_storage
from accounts.models import Job
from contexts.features.vault.services.mirror import update_mirror
from contexts.kinds.files.models import Original
from contexts.kinds.files.originals import original_name
from oneself_site.monitoring.checkups import examine
from tests.support.operating import oneself


@pytest.fixture
def healthy(db, settings):
    """Sets aside the jobs and files that other tests left, and rolls back all that this one breaks."""
    settings.ONESELF_EMBEDDING_MODEL = "off"
    with transaction.atomic():
        Job.objects.all().delete()
        Original.objects.all().delete()
        yield
        transaction.set_rollback(True)


def outcome_of(name):
    return next(outcome for outcome in examine() if outcome.name == name)


def run(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


def test_a_healthy_instance_passes(healthy):
    verdicts = {outcome.name: outcome.verdict for outcome in examine()}
    assert (verdicts["database"], verdicts["row security"], verdicts["mail"]) == ("ok", "ok", "warning")
    assert {verdicts[name] for name in ("migrations", "redis", "storage", "model", "queues")} == {"ok"}


def test_a_table_that_lost_its_policy_is_named_and_fails_the_command(healthy):
    run("ALTER TABLE changes_change NO FORCE ROW LEVEL SECURITY")
    output = io.StringIO()
    with pytest.raises(CommandError, match="row security"):
        call_command("doctor", stdout=output)
    assert "No forced policy on changes_change." in output.getvalue()


def test_a_missing_migration_fails_both_doctor_and_readiness(db, no_model, client, monkeypatch):
    monkeypatch.setattr("oneself_site.monitoring.views._migrated", False)
    # Committed, because readiness is checked on a connection of its own.
    run("UPDATE django_migrations SET app = 'set_aside' WHERE app = 'oneself_site'")
    try:
        assert outcome_of("migrations").remedy == "Run `oneself migrate`."
        assert client.get("/readyz").status_code == 503
    finally:
        run("UPDATE django_migrations SET app = 'oneself_site' WHERE app = 'set_aside'")
    assert client.get("/readyz").status_code == 200


def test_jobs_that_wait_long_or_fail_are_reported(healthy, owner):
    long_ago = timezone.now() - timedelta(minutes=10)
    job = Job.objects.create(owner=owner, task="slow", queue="bulk", created_at=long_ago, resend_at=long_ago)
    assert outcome_of("queues").verdict == "warning"
    assert "oneself worker bulk" in outcome_of("queues").remedy
    Job.objects.filter(pk=job.pk).update(failures=1)
    assert outcome_of("queues").verdict == "failed"


def test_a_vault_that_falls_behind_is_reported(healthy, owner):
    update_mirror.enqueue(owner.pk)
    assert outcome_of("vault").verdict == "ok"
    Job.objects.update(created_at=timezone.now() - timedelta(minutes=10))
    assert outcome_of("vault").verdict == "warning"


def test_a_file_missing_from_storage_is_named(healthy, owner):
    Original.objects.create(owner=owner, item="file_lost", size=1)
    assert outcome_of("files").finding == f"1 of 1 are missing from storage, such as {owner.handle}/file_lost."
    object_storage.put(original_name(object_storage.folder_of(owner), "file_lost"), b"x")
    assert outcome_of("files").verdict == "ok"


def test_with_nothing_running_each_part_gets_its_remedy(tmp_path):
    (tmp_path / "storage").write_text("a file where the folder should be")
    empty = {
        "ONESELF_DATA_DIR": str(tmp_path),
        "ONESELF_CACHE_DIR": str(tmp_path),
        "ONESELF_MODEL_SOURCE": str(tmp_path),
    }
    result = oneself("doctor", **empty)
    assert (result.returncode, result.stderr) == (1, "CommandError: Needs attention: database, redis, storage.\n")
    for remedy in ("check DATABASE_URL", "check REDIS_URL", "Check ONESELF_STORAGE_URL", "config.json is missing"):
        assert remedy in result.stdout
