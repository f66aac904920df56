"""A page's versions. They need `write`, since an old version may hold what was later hidden."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.errors import NotFound
from contexts.changes.models import Change
from contexts.core.access import Access, Level
from contexts.core.arguments import one_page_of
from contexts.core.kind import State
from contexts.core.results import Internal, Listing, Result, Seen
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.visibility import no_such_page


class Version(Result):
    hash: str
    at: datetime
    author: str
    action: str


class Versions(Listing):
    versions: list[Version]
    # The text of the version that was asked for.
    markdown: str | None
    seen: Internal[Seen]


def get_versions(
    access: Access, *, source: str, slug: str, hash: str | None = None, limit: int = 50, cursor: str | None = None
) -> Versions:
    page = page_with_history(access, page_id(source, slug))
    changes = versions_of(page).select_related("actor").defer("before", "after")
    found, next_cursor = one_page_of(changes, limit=limit, cursor=cursor)
    return Versions(
        versions=[Version(hash=one.version, at=one.at, author=one.actor.label, action=one.action) for one in found],
        markdown=state_at(page, hash)["markdown"] if hash else None,
        next_cursor=next_cursor,
        seen=Seen(page.public_id, hash or page.hash),
    )


def versions_of(page: Page) -> QuerySet[Change]:
    """Newest first."""
    changes = Change.objects.applied().filter(owner_id=page.owner_id, item=page.public_id)
    return changes.exclude(version="").order_by("-pk")


def page_with_history(access: Access, item: str) -> Page:
    access.require(Level.WRITE, item.partition("/")[0])
    page = access.visible(Page.with_deleted.filter(public_id=item)).first()
    if page is None:
        raise no_such_page(item)
    return page


def state_at(page: Page, hash: str) -> State:
    state: State | None = versions_of(page).filter(version=hash).values_list("after", flat=True).first()
    if state is None:
        raise NotFound(
            _("“%(page)s” has no version with that hash. get_versions lists them.") % {"page": page.public_id}
        )
    return state
