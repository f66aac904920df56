from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django.db import connection, transaction
from django.utils import timezone

from accounts import jobs
from accounts.models import Job
from tests.accounts import chores


@pytest.fixture
def sent(monkeypatch):
    job_ids = []
    monkeypatch.setattr(jobs.current_app, "send_task", lambda name, args, **options: job_ids.append(args[0]))
    return job_ids


def jobs_of(owner):
    return Job.objects.filter(owner=owner, task__startswith="tests.")


def test_work_is_owed_only_if_its_transaction_commits(owner, sent):
    with transaction.atomic():
        chores.note.enqueue(owner.pk, "lost")
        transaction.set_rollback(True)
    with transaction.atomic():
        chores.note.enqueue(owner.pk, "kept")
        chores.note.enqueue(owner.pk, "kept")
        assert sent == []
    assert sent == [jobs_of(owner).get(key="kept").pk]
    jobs.run(sent[0])
    jobs.run(sent[0])
    assert chores.done.pop(owner.pk) == ["kept"]
    assert not jobs_of(owner).exists()


def test_work_asked_for_while_it_runs_is_done_again(owner, sent):
    chores.ask_again.enqueue(owner.pk)
    jobs.run(sent[0])
    assert sent == [jobs_of(owner).get().pk] * 2


def test_a_failure_waits_and_is_sent_again(owner, sent):
    with time_machine.travel(timezone.now() - timedelta(days=365)) as clock:
        chores.fail.enqueue(owner.pk)
        job_id = sent.pop()
        with pytest.raises(ZeroDivisionError):
            jobs.run(job_id)
        jobs.resend_overdue()
        assert job_id not in sent
        clock.shift(jobs.RESEND_AFTER)
        jobs.resend_overdue()
        assert job_id in sent
    jobs_of(owner).delete()


def test_a_job_without_a_handler_fails_and_backs_off(owner, sent):
    now = timezone.now()
    job = Job.objects.create(owner=owner, task="tests.renamed", queue="default", failures=2, resend_at=now)

    with pytest.raises(LookupError, match=r"tests\.renamed"):
        jobs.run(job.pk)

    job.refresh_from_db()
    assert job.failures == 3
    assert job.resend_at >= now + 4 * jobs.RESEND_AFTER
    job.delete()


def test_two_workers_never_do_one_job_at_once(owner, sent):
    chores.note.enqueue(owner.pk)

    def run_elsewhere():
        jobs.run(sent[0])
        connection.close()

    with jobs._sole_worker(sent[0]), ThreadPoolExecutor(1) as pool:
        pool.submit(run_elsewhere).result()
    assert jobs_of(owner).exists()
    assert owner.pk not in chores.done
    jobs_of(owner).delete()
