"""A page's versions, and going back to one. All need `write`: an old version may hold what was since hidden."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.errors import NotFound
from contexts.access import Access, Level
from contexts.arguments import one_page_of
from contexts.changes.models import Change
from contexts.kinds import State
from contexts.pages.kind import PAGE
from contexts.pages.lookup import no_such_page, page_id
from contexts.pages.models import Page
from contexts.pages.writing import Draft, PageWritten
from contexts.results import Listing, Result, Seen, Unsent


class Version(Result):
    hash: str
    at: datetime
    author: str
    action: str


class Versions(Listing):
    versions: list[Version]
    # The text of the version that was asked for.
    markdown: str | None
    seen: Unsent[Seen]


def get_versions(
    access: Access, *, source: str, slug: str, hash: str | None = None, limit: int = 50, cursor: str | None = None
) -> Versions:
    page = _page_with_history(access, page_id(source, slug))
    changes = versions_of(page).select_related("actor").defer("before", "after")
    found, next_cursor = one_page_of(changes, limit=limit, cursor=cursor)
    return Versions(
        versions=[Version(hash=one.version, at=one.at, author=one.actor.label, action=one.action) for one in found],
        markdown=_state_at(page, hash)["markdown"] if hash else None,
        next_cursor=next_cursor,
        seen=Seen(page.public_id, hash or page.hash),
    )


def revert_version(access: Access, *, source: str, slug: str, hash: str) -> PageWritten:
    draft = Draft.open(access, page_id(source, slug))
    return draft.save_state(_state_at(_page_with_history(access, draft.item), hash), action="revert_version")


def restore_page(access: Access, *, source: str, slug: str) -> PageWritten:
    draft = Draft.open(access, page_id(source, slug))
    return draft.save_state(PAGE.state_of(_page_with_history(access, draft.item)), action="restore_page")


def versions_of(page: Page) -> QuerySet[Change]:
    """Newest first."""
    changes = Change.objects.applied().filter(owner_id=page.owner_id, item=page.public_id)
    return changes.exclude(version="").order_by("-pk")


def _page_with_history(access: Access, item: str) -> Page:
    access.require(Level.WRITE, item.partition("/")[0])
    page = access.visible(Page.with_deleted.filter(public_id=item)).first()
    if page is None:
        raise no_such_page(item)
    return page


def _state_at(page: Page, hash: str) -> State:
    state: State | None = versions_of(page).filter(version=hash).values_list("after", flat=True).first()
    if state is None:
        raise NotFound(
            _("“%(page)s” has no version with that hash. get_versions lists them.") % {"page": page.public_id}
        )
    return state
