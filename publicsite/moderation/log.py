from accounts.models import User
from publicsite.moderation.models import AuditEntry, Decision


def record(
    moderator: User, action: AuditEntry.Action, *, target: str, detail: str = "", decision: Decision | None = None
) -> None:
    """Call it in the transaction that acts, so that nothing is done without its line in the log."""
    AuditEntry.objects.create(
        moderator=moderator.handle,
        action=action,
        target=target,
        detail=detail,
        decision_number=decision.pk if decision else None,
    )
