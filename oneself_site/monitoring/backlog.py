"""How far behind the workers are."""

from dataclasses import dataclass

from django.db.models import Count, Min, Q
from django.utils import timezone

from accounts.models import Job
from oneself_site.queues import QUEUES


@dataclass(frozen=True)
class Backlog:
    waiting: int = 0
    failing: int = 0
    oldest_seconds: float = 0


def backlog_by_queue() -> dict[str, Backlog]:
    rows = Job.objects.values_list("queue").annotate(
        waiting=Count("pk"), failing=Count("pk", filter=Q(failures__gt=0)), oldest=Min("created_at")
    )
    now = timezone.now()
    return dict.fromkeys(QUEUES, Backlog()) | {
        queue: Backlog(waiting, failing, (now - oldest).total_seconds()) for queue, waiting, failing, oldest in rows
    }
