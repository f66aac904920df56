"""Makes accounts again from storage alone, after the database is lost."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from allauth.account.models import EmailAddress
from django.db import transaction

from accounts import objects
from accounts.errors import Conflict, Invalid, Refusal, Unavailable
from accounts.models import Actor, RetiredHandle, User
from accounts.opening import open_account
from accounts.tenancy import owner_scope
from contexts.access import Access
from contexts.files.originals import original_name
from contexts.sources.models import Source
from contexts.transfer.vault import layout
from contexts.transfer.vault.layout import Account
from contexts.transfer.vault.reading import damaged
from contexts.transfer.vault.restoring import Vault

# Where the originals appear among the vault's own paths. No source can have this name.
_ORIGINALS = "beside the vault"


@dataclass
class Rebuilt:
    handle: str
    items: int = 0
    skipped: list[str] = field(default_factory=list)


def stored_accounts() -> list[str]:
    """The folders that no present account owns. Of two with one handle, the later account's comes first."""
    owned = {objects.folder_of(user) for user in User.objects.only("handle", "date_joined").iterator()}
    return [folder for folder in reversed(objects.subfolders(objects.ACCOUNTS)) if folder not in owned]


def rebuild(folder: str, *, skip_damaged: bool = False, merge: bool = False) -> Rebuilt | None:
    """All of an account or none of it. None if the folder has no vault, as while its account is being deleted."""
    paths = list(objects.contents(f"{folder}/vault"))
    if layout.MANIFEST not in paths:
        return None
    paths += [original_name(_ORIGINALS, name) for name in objects.contents(f"{folder}/files")]

    def read(path: str, limit: int) -> bytes:
        name = path.replace(_ORIGINALS, folder, 1) if path.startswith(_ORIGINALS) else f"{folder}/vault/{path}"
        if (data := objects.get(name)) is None:
            raise damaged(path)
        return data

    handle = PurePosixPath(folder).stem
    successor = User.objects.filter(handle=handle).first()
    if RetiredHandle.objects.filter(handle=handle).exists():
        raise Conflict("An account with this handle was deleted, so the folder is left alone.")
    if successor and not merge:
        raise Conflict(f"A newer account has this handle. If it is the same person's, run: rebuild {handle} --merge")
    vault = Vault(paths=paths, read=read, is_rebuild=successor is None)
    with transaction.atomic():
        owner = successor or _reopen(vault.reader.manifest.account, folder)
        with owner_scope(owner.pk):
            actor = None
            if successor:
                actor = Actor.objects.create(owner=owner, kind=Actor.Kind.IMPORT, label="Rebuild")
            else:
                # The default sources of a new account would bring back one that was deleted.
                Source.objects.filter(owner=owner).delete()
            return _restore_all(vault, Access.of_owner(owner, actor=actor), skip_damaged)


def _reopen(account: Account, folder: str) -> User:
    user = User(**account.model_dump(exclude={"email_verified"}))
    if objects.folder_of(user) != folder:
        raise Invalid(f"Its manifest is that of {objects.folder_of(user)}. Give the folder that name again.")
    if User.objects.filter(email__iexact=user.email).exists() or EmailAddress.objects.filter(email=user.email).exists():
        raise Conflict("A newer account has its email address. Change that account's address first.")
    user.set_unusable_password()
    user.save()
    EmailAddress.objects.create(user=user, email=user.email, verified=account.email_verified, primary=True)
    open_account(user)
    return user


def _restore_all(vault: Vault, access: Access, skip_damaged: bool) -> Rebuilt:
    rebuilt = Rebuilt(access.owner.handle)
    for source in vault.reader.manifest.sources:
        vault.restore_source(access, source.name)
    for _kind, key in vault.paths_by_kind():
        try:
            rebuilt.items += vault.restore(access, key).status == "saved"
        except Unavailable:
            raise
        except Refusal as refusal:
            # Once the account is back, the workers drop from its vault whatever the database lacks.
            if not skip_damaged:
                raise Invalid(
                    f"{key}: {refusal.message} Mend or copy it, then run again with --skip-damaged."
                ) from None
            rebuilt.skipped.append(f"{key}: {refusal.message}")
    return rebuilt
