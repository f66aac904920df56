"""What else the console changes: quotas, roles, clients and sign-up. Each commits with its log line."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Conflict, Forbidden
from accounts.models import User
from accounts.signup.models import Invitation, Mode
from accounts.signup.policy import set_mode
from grants.oauth.models import Client
from publicsite.moderation.log import record
from publicsite.moderation.models import AuditEntry
from publicsite.moderation.roles import may_set_role, require_authority


@transaction.atomic
def set_quota(moderator: User, owner: User, *, max_bytes: int | None, max_passages: int | None) -> None:
    require_authority(moderator, owner)
    quota = {"max_bytes": max_bytes, "max_passages": max_passages}
    owner.max_bytes, owner.max_passages = max_bytes, max_passages
    owner.save(update_fields=list(quota))
    detail = " ".join(f"{name}={'default' if limit is None else limit}" for name, limit in quota.items())
    record(moderator, AuditEntry.Action.SET_QUOTA, target=owner.handle, detail=detail)


@transaction.atomic
def set_role(administrator: User, user: User, *, is_moderator: bool) -> None:
    if not may_set_role(administrator, user):
        raise Forbidden(_("Only an administrator appoints and removes moderators, and never another administrator."))
    if user.is_staff != is_moderator:
        user.is_staff = is_moderator
        user.save(update_fields=["is_staff"])
        record(
            administrator, AuditEntry.Action.APPOINT if is_moderator else AuditEntry.Action.REMOVE, target=user.handle
        )


@transaction.atomic
def set_blocked(moderator: User, client: Client, *, blocked: bool, reason: str) -> None:
    unchanged = Client.objects.filter(pk=client.pk, blocked_at__isnull=blocked)
    if not unchanged.update(blocked_at=timezone.now() if blocked else None):
        raise Conflict(_("Another moderator has already done that."))
    record(
        moderator,
        AuditEntry.Action.BLOCK if blocked else AuditEntry.Action.UNBLOCK,
        target=client.client_id,
        detail=reason,
    )


@transaction.atomic
def set_signup(moderator: User, mode: Mode) -> None:
    set_mode(mode)
    record(moderator, AuditEntry.Action.SET_SIGNUP, target=mode.value)


@transaction.atomic
def invite(moderator: User, *, note: str, days: int) -> Invitation:
    invitation = Invitation.objects.create(note=note, expires_at=timezone.now() + timedelta(days=days))
    record(moderator, AuditEntry.Action.INVITE, target=f"#{invitation.pk}")
    return invitation


@transaction.atomic
def withdraw(moderator: User, invitation: Invitation) -> None:
    deleted, _by_model = Invitation.objects.filter(pk=invitation.pk, used_at=None).delete()
    if not deleted:
        raise Conflict(_("That invitation has already been used."))
    record(moderator, AuditEntry.Action.WITHDRAW, target=f"#{invitation.pk}")
