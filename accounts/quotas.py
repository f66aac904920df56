"""An account's lock and its quota. Call these inside the owner's scope."""

from collections import Counter

from django.conf import settings
from django.utils.translation import gettext as _

from accounts import prepared
from accounts.errors import PayloadTooLarge
from accounts.models import Usage, User
from accounts.table_rules import table_rules


def lock_account(owner: User) -> None:
    """Wait for the account's other writes. Take it before reading what a write depends on.

    One lock an account, not one an item: a write may depend on many items (a keyed fact, a batch, an undo),
    and a single lock cannot deadlock.
    """
    if not prepared.run("SELECT 1 FROM accounts_usage WHERE owner_id = %s FOR UPDATE", [owner.pk]):
        raise Usage.DoesNotExist


def charge(owner_id: int, *, size: int = 0, passages: int = 0) -> None:
    """Count bytes and passages that were added, or with negative numbers, freed. It never refuses."""
    if size or passages:
        prepared.run(
            "UPDATE accounts_usage SET bytes = bytes + %s, passages = passages + %s WHERE owner_id = %s",
            [size, passages, owner_id],
        )


def byte_quota(owner: User) -> int:
    return int(settings.ONESELF_ACCOUNT_BYTES) if owner.max_bytes is None else owner.max_bytes


def passage_quota(owner: User) -> int:
    return int(settings.ONESELF_ACCOUNT_PASSAGES) if owner.max_passages is None else owner.max_passages


def require_room(owner: User, *, size: int = 0) -> None:
    """Refuse if the account, with `size` more bytes, is past its quota."""
    usage = prepared.run("SELECT bytes, passages FROM accounts_usage WHERE owner_id = %s", [owner.pk])
    ((used_bytes, used_passages),) = usage
    if used_bytes + size > byte_quota(owner):
        raise PayloadTooLarge(
            _("This account may hold %(limit)s bytes, and is full. Its owner can erase something to make room.")
            % {"limit": byte_quota(owner)}
        )
    if used_passages > passage_quota(owner):
        raise PayloadTooLarge(
            _("This account may hold %(limit)s passages, and is full. Delete something to make room.")
            % {"limit": passage_quota(owner)}
        )


def recount(owner: User) -> None:
    """Set the account's usage from what its tables hold."""
    lock_account(owner)
    totals: Counter[str] = Counter(bytes=0, passages=0)
    for rule in table_rules():
        if rule.counts:
            rows = rule.model._base_manager.filter(**{rule.owner_path: owner})
            totals.update({field: amount or 0 for field, amount in rows.aggregate(**rule.counts).items()})
    Usage.objects.filter(owner=owner).update(**totals)
