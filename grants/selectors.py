"""The owner's view of their agents: keys and OAuth connections alike, but not share links."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import NotFound
from contexts.core.access import Access
from grants.models import Grant, Receipt
from grants.oauth.models import Connection

OPERATOR_ALERT_LIFE = timedelta(days=7)
# A connection with one of these statuses cannot be edited or resumed.
ENDED = ("revoked", "replayed", "signed_out")


def agents_of(access: Access) -> QuerySet[Grant]:
    """The last used first."""
    access.require_owner()
    return (
        Grant.objects.filter(owner=access.owner)
        .exclude(kind=Grant.Kind.SHARE)
        .select_related("owner", "actor", "key", "connection__client")
        .order_by(F("last_used_at").desc(nulls_first=True), "-pk")
    )


def connected_agents(access: Access) -> QuerySet[Grant]:
    """Those that can call now, or could once resumed."""
    agents = agents_of(access).filter(revoked_at=None, connection__ended_at=None, connection__client__blocked_at=None)
    return agents.exclude(expires_at__lte=timezone.now())


def has_called() -> Q:
    """Whether an agent has called an operation. `last_used_at` is also set by a handshake, which shows it nothing."""
    receipts = Receipt.objects.filter(owner=OuterRef("owner"), actor=OuterRef("actor"))
    receipts_purged = Q(created_at__lt=timezone.now() - timedelta(days=settings.ONESELF_RECEIPT_DAYS))
    return Q(Exists(receipts)) | (receipts_purged & Q(last_used_at__isnull=False))


def get_agent(access: Access, *, id: str) -> Grant:
    grant = agents_of(access).filter(public_id=id).first()
    if grant is None:
        raise NotFound(_("There is no such connection."))
    return grant


def alerts_for(access: Access) -> list[Grant]:
    """What happened without the owner: a replayed token, or a new key from the operator. For `grants/alerts.html`."""
    replayed = Q(connection__ending=Connection.Ending.REPLAYED)
    from_operator = Q(made_by_operator=True, created_at__gt=timezone.now() - OPERATOR_ALERT_LIFE)
    return list(agents_of(access).filter(replayed | from_operator, revoked_at=None).order_by("-pk")[:5])


def status_of(grant: Grant) -> str:
    """`active`, or the first reason why the agent's calls are refused."""
    connection = getattr(grant, "connection", None)
    if grant.revoked_at:
        return "revoked"
    if connection and connection.ended_at:
        return str(connection.ending)
    if connection and connection.client.blocked_at:
        return "blocked"
    if grant.is_expired:
        return "expired"
    return "paused" if grant.paused_at else "active"
