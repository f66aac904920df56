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

# Only a page's identity differs from its id. Of several pages with one name, a live one sorts first.
_INSERT = """
    INSERT INTO grants_receipt (owner_id, actor_id, operation, seen, at, items, identities)
    SELECT *, ARRAY(
        SELECT coalesce((
            SELECT identity FROM pages_page AS page
            WHERE page.owner_id = call.owner_id AND public_id = name ORDER BY deleted_at DESC LIMIT 1
        ), name) FROM unnest(call.items) WITH ORDINALITY AS shown(name, position) ORDER BY position
    ) FROM (
        VALUES (%s::bigint, %s::bigint, %s::text, %s::jsonb, %s::timestamptz, %s::text[])
    ) AS call(owner_id, actor_id, operation, seen, at, items)
"""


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
        _INSERT,
        [access.owner.pk, access.actor.pk, operation, json.dumps(versions), timezone.now(), list(items)],
    )


def purge_receipts(owner: User) -> None:
    oldest = timezone.now() - timedelta(days=settings.ONESELF_RECEIPT_DAYS)
    Receipt.objects.filter(owner=owner, at__lt=oldest).delete()
