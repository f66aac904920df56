"""Erasing a whole page, note, choice or file, whether it is live or in the trash."""

from typing import Any

from django.db.models import QuerySet

from accounts.quotas import lock_account
from contexts.changes.models import Change
from contexts.changes.services.purge import destroy_items
from contexts.core.access import Access
from contexts.core.kind import State, kind_of, no_such_item
from contexts.kinds.pages.selectors.moves import former_names


def history_of(access: Access, *, id: str) -> QuerySet[Change]:
    """Versions and suggested changes alike."""
    access.require_owner()
    return Change.objects.filter(owner=access.owner, item=id)


def last_state(access: Access, *, id: str) -> State:
    """What the item says or last said. One that was only ever suggested has no row, but has words to erase."""
    access.require_owner()
    kind = kind_of(id)
    row: Any = kind.model.with_deleted.filter(owner=access.owner, public_id=id).first()
    if row is not None:
        return kind.state_of(row)
    suggested = history_of(access, id=id).filter(after__isnull=False).last()
    if suggested is None or suggested.after is None:
        raise no_such_item(id)
    return dict(suggested.after)


def erase_item(access: Access, *, id: str) -> None:
    lock_account(access.owner)
    last_state(access, id=id)
    # A move leaves the page's text in the trash under its old name.
    destroy_items(access.owner, kind_of(id), [id, *former_names(access.owner, id)])
