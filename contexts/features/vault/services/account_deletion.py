"""Deleting an account: every row and every stored object. Only the handle stays, reserved."""

from contextlib import suppress

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import OperationalError

from accounts import object_storage
from accounts.errors import Unavailable
from accounts.jobs import background
from accounts.models import RetiredHandle, User
from accounts.quotas import lock_account
from accounts.table_rules import table_rules
from accounts.tenancy import owner_scope
from contexts.core.access import Access
from contexts.features.vault import layout
from contexts.features.vault.services.mirror import lock_storage


def delete_account(access: Access) -> bool:
    """Shut the account at once, then erase it. False if that failed or took too long: a worker then finishes it.

    Call it outside any scope.
    """
    access.require_owner()
    owner = access.owner
    with owner_scope(owner.pk):
        User.objects.filter(pk=owner.pk).update(is_active=False)
        RetiredHandle.objects.get_or_create(handle=owner.handle)
        erase_account.enqueue(owner.pk)
    try:
        erase_account.handler(owner.pk, "")
    except (Unavailable, OperationalError):
        return False
    return True


@background(name="erase_account", queue="bulk", delay=30)
def erase_account(owner_id: int, key: str) -> None:
    """Storage goes first, because the job that remembers to do it goes with the rows."""
    with owner_scope(owner_id):
        lock_storage(owner_id)
        owner = User.objects.filter(pk=owner_id).first()
        if owner is None:
            return
        folder = object_storage.folder_of(owner)
        # Without its manifest, what is left of a vault is never rebuilt.
        object_storage.remove(f"{layout.vault_folder(owner)}/{layout.MANIFEST}")
        object_storage.remove_folder(folder)
        lock_account(owner)
        for rule in table_rules():
            if rule.erase:
                rule.erase(owner)
        owner.delete()
    # An upload that was under way may have landed since.
    with suppress(Unavailable):
        object_storage.remove_folder(folder)


def erase_replaced_signup(owner: User, **_signal: object) -> None:
    erase_account.handler(owner.pk, "")


def end_sessions(owner: User) -> None:
    """A session names its user only inside its signed data, and can hold messages that quote their text."""
    sessions = Session.objects.iterator(chunk_size=2000)
    theirs = [session.pk for session in sessions if session.get_decoded().get(SESSION_KEY) == str(owner.pk)]
    Session.objects.filter(pk__in=theirs).delete()
