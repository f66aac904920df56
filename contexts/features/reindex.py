from accounts.models import User
from accounts.quotas import lock_account, recount
from accounts.tenancy import owner_scope
from contexts.core.kind import kinds


def reindex(owner: User) -> None:
    """Rebuild every projection from the items. No text changes, and no version is added."""
    with owner_scope(owner.pk):
        lock_account(owner)
        for kind in kinds():
            kind.reindex(owner)
        recount(owner)
