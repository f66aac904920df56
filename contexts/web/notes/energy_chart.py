"""The journal's chart: the average energy of each day, laid out for an SVG."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Avg
from django.db.models.functions import TruncDate

from contexts.core.access import Access
from contexts.kinds.notes.visibility import visible_notes

MOST_DAYS = 30
# The plot's edges in the template's view box.
LEFT, RIGHT, TOP, BOTTOM = 26, 274, 10, 100


@dataclass(frozen=True)
class Point:
    day: date
    energy: float
    x: int
    y: int


def energy_points(access: Access) -> list[Point]:
    """The last days that have a figure, oldest first. One day alone is no curve."""
    rated = visible_notes(access).exclude(energy_level=None)
    days = rated.values(day=TruncDate("said_at", tzinfo=access.owner.zone)).annotate(energy=Avg("energy_level"))
    found = list(days.order_by("-day").values_list("day", "energy")[:MOST_DAYS])[::-1]
    if len(found) < 2:
        return []
    first, last = found[0][0], found[-1][0]
    return [
        Point(
            day=day,
            energy=energy,
            x=round(LEFT + (RIGHT - LEFT) * ((day - first) / (last - first))),
            y=round(BOTTOM - (BOTTOM - TOP) * (energy - 1) / 9),
        )
        for day, energy in found
    ]
