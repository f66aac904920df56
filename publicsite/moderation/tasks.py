from celery import shared_task

from publicsite.moderation.figures import tally_calls


@shared_task
def count_calls() -> None:
    tally_calls()
