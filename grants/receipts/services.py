import json
from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from accounts import prepared
from accounts.models import User
from contexts.core.access import Access
from contexts.core.results import Seen
from grants.models import Receipt


def record_receipt(access: Access, *, operation: str, disclosed: Iterable[Seen]) -> None:
    """Write it in the transaction that read the items, so that no answer leaves without one."""
    if access.is_owner or access.actor is None:
        return
    versions: dict[str, str] = {}
    items: dict[str, None] = {}
    for seen in disclosed:
        versions[seen.id] = seen.version or versions.get(seen.id, "")
        items[seen.item] = None
    # By hand, because every call ends here and the ORM would take longer than the database.
    prepared.run(
        "INSERT INTO grants_receipt (owner_id, actor_id, operation, items, seen, at) VALUES (%s, %s, %s, %s, %s, %s)",
        [access.owner.pk, access.actor.pk, operation, list(items), json.dumps(versions), timezone.now()],
    )


def purge_receipts(owner: User) -> None:
    oldest = timezone.now() - timedelta(days=settings.ONESELF_RECEIPT_DAYS)
    Receipt.objects.filter(owner=owner, at__lt=oldest).delete()
