from celery import shared_task

from publicsite.moderation.figures import tally_calls


@shared_task(name="publicsite.moderation.tasks.count_calls")
def count_calls() -> None:
    tally_calls()
