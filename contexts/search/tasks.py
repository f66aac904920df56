from celery import shared_task

from contexts.search.backlog import queue_every_backlog


@shared_task(name="contexts.search.tasks.catch_up_embeddings")
def catch_up_embeddings() -> None:
    queue_every_backlog()
