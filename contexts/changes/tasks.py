from celery import shared_task

from contexts.changes.emails import enqueue_due


@shared_task(name="contexts.changes.tasks.send_daily_emails")
def send_daily_emails() -> None:
    enqueue_due()
