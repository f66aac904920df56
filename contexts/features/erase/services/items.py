"""Erasing a whole page, note, choice or file, whether it is live or in the trash, or the text of a suggestion."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.quotas import lock_account, recount
from contexts.changes.models import Change
from contexts.changes.selectors.suggestions import get_suggestion
from contexts.changes.services.history import drop_changes
from contexts.changes.services.purge import destroy_items
from contexts.changes.signals import content_changed
from contexts.core.access import Access
from contexts.features.erase.selectors import ErasableItem, find_item
from contexts.features.erase.services.facts import erase_versions
from contexts.kinds.pages.models import FactVersion


def erase_item(access: Access, *, id: str) -> None:
    lock_account(access.owner)
    item = find_item(access, id=id)
    earlier = _versions_before_moving_to(access, item.identity)
    suggested = _suggested_under_its_names(access, item)
    destroy_items(access.owner, item.kind, [item.identity])
    drop_changes(access.owner, suggested)
    erase_versions(access, earlier)
    recount(access.owner)


def erase_suggestion(access: Access, *, id: str) -> None:
    """What accepting it saved stays. A rejected one still does not come back."""
    lock_account(access.owner)
    changes = get_suggestion(access, id=id).changes.all()
    items = list(changes.values_list("item", flat=True))
    drop_changes(access.owner, changes)
    content_changed.send(Change, owner_id=access.owner.pk, items=items)


def _suggested_under_its_names(access: Access, item: ErasableItem) -> QuerySet[Change]:
    """A page that was suggested under its name has an identity of its own. A move or the trash frees the name."""
    own = Change.objects.filter(owner=access.owner)
    names = Q(item=item.id, at__lt=item.deleted_at) if item.deleted_at else Q(item=item.id)
    for name, moved_at in own.moves().filter(identity=item.identity).values_list("moved_from", "at"):
        names |= Q(item=name, at__lt=moved_at)
    return own.filter(names, suggestion__isnull=False, before__isnull=True)


def _versions_before_moving_to(access: Access, page: str) -> list[FactVersion]:
    """What other pages' histories hold of the facts whose last place was this page."""
    own = FactVersion.objects.filter(owner=access.owner)
    same_fact = own.filter(fact=OuterRef("fact")).exclude(page=page)
    last_here = own.filter(
        ~Exists(same_fact.filter(pk__gt=OuterRef("pk"))), ~Exists(same_fact.filter(removed_by=None)), page=page
    )
    return list(own.filter(fact__in=last_here.values("fact")).exclude(page=page))
