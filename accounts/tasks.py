from celery import shared_task

from accounts import jobs


@shared_task(name="accounts.tasks.run_job")
def run_job(job_id: int, turn: int | None = None) -> None:
    jobs.run(job_id, turn)


@shared_task(name="accounts.tasks.resend_overdue_jobs")
def resend_overdue_jobs() -> None:
    jobs.resend_overdue()
