from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django.db import connection, transaction
from django.utils import timezone

from accounts import broker, jobs, redis_client
from accounts.errors import Unavailable
from accounts.models import Job
from tests.accounts import chores


@pytest.fixture
def sent(monkeypatch):
    job_ids = []
    monkeypatch.setattr(broker.current_app, "send_task", lambda name, args, **options: job_ids.append(args[0]))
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

    with jobs._worker_slot(owner.pk, "default"), ThreadPoolExecutor(1) as pool:
        pool.submit(run_elsewhere).result()
    assert jobs_of(owner).exists()
    assert owner.pk not in chores.done
    jobs_of(owner).delete()


@pytest.fixture
def messages(monkeypatch):
    """The broker's queue, first in first out."""
    queue = []
    monkeypatch.setattr(broker.current_app, "send_task", lambda name, args, **options: queue.append(args))
    return queue


def test_owners_take_turns_however_many_jobs_one_has(owner, stranger, messages):
    with transaction.atomic():
        for number in range(10):
            chores.note.enqueue(owner.pk, str(number))
    chores.note.enqueue(stranger.pk, "late")

    while stranger.pk not in chores.done:
        jobs.run(*messages.pop(0))
    assert chores.done[owner.pk] == ["0"]
    while messages:
        jobs.run(*messages.pop(0))

    assert chores.done.pop(owner.pk) == list("0123456789")


def test_copies_of_a_message_do_not_multiply_long_work(owner, messages):
    chores.ask_again.enqueue(owner.pk)
    copies = [messages.pop()] * 5

    for message in copies:
        jobs.run(*message)

    assert len(messages) == 1
    jobs_of(owner).delete()


def test_the_sweep_sends_only_what_the_broker_lost(owner):
    redis = redis_client.client()
    with time_machine.travel(timezone.now() - timedelta(days=365)):
        chores.wait_in_line.enqueue(owner.pk)
        jobs.resend_overdue()
        assert redis.llen("tests") == 1

        redis.delete("tests")
        with jobs._worker_slot(owner.pk, "tests"):
            jobs.resend_overdue()
        assert redis.llen("tests") == 0

        jobs.resend_overdue()
        assert redis.llen("tests") == 1
    jobs_of(owner).delete()


def test_a_long_outage_does_not_make_a_job_back_off(owner, sent):
    chores.need_storage.enqueue(owner.pk)
    jobs_of(owner).update(failures=8)

    with pytest.raises(Unavailable):
        jobs.run(sent[0])

    assert jobs_of(owner).get().resend_at <= timezone.now() + jobs.RESEND_AFTER
    jobs_of(owner).delete()
