"""The console's first page: what waits, and how the site is doing."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Count, Min, Q
from django.utils import timezone

from accounts.models import Job, User
from accounts.signup.policy import current_mode
from publicsite.models import Profile
from publicsite.moderation.figures import calls_by_day, signups_by_day
from publicsite.moderation.models import Decision, Report

# In the units of `chart.html`.
BAR_STEP, BASELINE, TALLEST = 14, 110, 90


@dataclass(frozen=True)
class Bar:
    day: date
    count: int
    x: int
    y: int
    height: int


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    total: int
    peak: int


def overview() -> dict[str, Any]:
    queues = Job.objects.values("queue").annotate(
        waiting=Count("pk"), failing=Count("pk", filter=Q(failures__gt=0)), oldest=Min("created_at")
    )
    return {
        "open_reports": Report.objects.filter(decision=None).count(),
        "answers": Decision.objects.exclude(waiting_since=None).count(),
        "new_profiles": Profile.objects.filter(published_at__gte=timezone.now() - timedelta(days=7)).count(),
        "accounts": User.objects.filter(is_active=True).count(),
        "signup_mode": current_mode().label,
        "signups": _chart(signups_by_day()),
        "calls": _chart(calls_by_day()),
        "queues": queues.order_by("queue"),
    }


def _chart(counts: dict[date, int]) -> Chart:
    peak = max(counts.values())
    bars = []
    for index, (day, count) in enumerate(counts.items()):
        height = max(2, TALLEST * count // peak) if count else 0
        bars.append(Bar(day, count, index * BAR_STEP + 1, BASELINE - height, height))
    return Chart(bars, sum(counts.values()), peak)
