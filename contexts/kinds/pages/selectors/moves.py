"""The names that a moved page has had."""

from accounts.models import User
from contexts.changes.models import Change
from contexts.kinds.pages.models import Page

MOVE_PAGE = "move_page"


def moved_to(page: Page) -> str | None:
    """The name that a page in the trash was given, if that is why it is there."""
    last = Change.objects.applied().filter(owner_id=page.owner_id, item=page.public_id).only("action", "batch").last()
    if last is None or last.action != MOVE_PAGE:
        return None
    arrivals = Change.objects.filter(owner_id=page.owner_id, batch=last.batch, before__isnull=True)
    return arrivals.values_list("item", flat=True).first()


def former_names(owner: User, item: str) -> list[str]:
    """The pages in the trash that this one was moved from, latest first. Each holds its text of that time."""
    moves = Change.objects.applied().filter(owner=owner, action=MOVE_PAGE).order_by("pk")
    departures = dict(moves.filter(after__isnull=True).values_list("batch", "item"))
    came_from = {
        name: departures.get(batch) for batch, name in moves.filter(before__isnull=True).values_list("batch", "item")
    }
    names: list[str] = []
    while earlier := came_from.pop(names[-1] if names else item, None):
        names.append(earlier)
    trashed = Page.with_deleted.filter(owner=owner, public_id__in=names, deleted_at__isnull=False)
    still_there = set(trashed.values_list("public_id", flat=True))
    return [name for name in names if name in still_there]
