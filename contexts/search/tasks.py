from celery import shared_task

from contexts.search.backlog import queue_every_backlog


@shared_task
def catch_up_embeddings() -> None:
    queue_every_backlog()
