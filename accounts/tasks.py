from celery import shared_task

from accounts import work


@shared_task
def run_job(job_id: int) -> None:
    work.run(job_id)


@shared_task
def resend_overdue_jobs() -> None:
    work.resend_overdue()
