"""A page's versions and former names. Versions need `write`, since one may hold what was later hidden."""

from datetime import datetime

from django.db.models import F, Q
from django.utils.translation import gettext as _

from accounts.errors import NotFound
from contexts.changes.models import Change, ChangeQuerySet
from contexts.changes.selectors.history import edit_of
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
    item = page_id(source, slug)
    page = page_with_history(access, item, follow_move=True)
    changes = versions_of(access, page).select_related("actor").without_states()
    found, next_cursor = one_page_of(changes, limit=limit, cursor=cursor)
    return Versions(
        versions=[Version(hash=one.version, at=one.at, author=one.actor.label, action=one.action) for one in found],
        markdown=state_at(access, page, hash)["markdown"] if hash else None,
        next_cursor=next_cursor,
        seen=Seen(page.public_id, hash or page.hash),
    )


def history_of(access: Access, page: Page) -> ChangeQuerySet:
    """Newest first. An agent gets only the changes made in the page's present source."""
    changes = Change.objects.applied().filter(owner_id=page.owner_id, identity=page.identity).order_by("-pk")
    return changes if access.is_owner else changes.filter(source=page.source)


def versions_of(access: Access, page: Page) -> ChangeQuerySet:
    return history_of(access, page).exclude(version="")


def find_version(access: Access, page: Page, hash: str) -> Change | None:
    """One of the page's own or else, so that old addresses go on working, of an earlier page with its name."""
    changes = Change.objects.applied().filter(Q(identity=page.identity) | Q(item=page.public_id), owner=access.owner)
    changes = changes if access.is_owner else changes.filter(source=page.source)
    return changes.filter(version=hash).exclude(version="").select_related("actor").order_by("-pk").first()


def state_at(access: Access, page: Page, hash: str) -> State:
    change = find_version(access, page, hash)
    if change is None:
        raise NotFound(
            _("“%(page)s” has no version with that hash. get_versions lists them.") % {"page": page.public_id}
        )
    return edit_of(change).after or {}


def page_with_history(access: Access, item: str, *, follow_move: bool = False) -> Page:
    access.require(Level.WRITE, item.partition("/")[0])
    page = page_named(access, item) or (moved_page(access, item) if follow_move else None)
    if page is None or access.rule(page.source).level < Level.WRITE:
        raise no_such_page(item)
    return page


def page_named(access: Access, item: str) -> Page | None:
    """The page with this name or, if there is none, the one that last went to the trash with it."""
    pages = access.visible(Page.with_deleted.filter(public_id=item))
    return pages.order_by(F("deleted_at").desc(nulls_first=True)).first()


def moved_page(access: Access, item: str) -> Page | None:
    """The page that last gave up this name, while its history still says so."""
    moves = Change.objects.moves().filter(owner=access.owner, moved_from=item).order_by("-pk")
    return access.visible(Page.with_deleted.filter(identity__in=moves.values("identity")[:1])).first()
