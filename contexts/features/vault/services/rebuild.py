"""Makes accounts again from storage alone, after the database is lost."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from allauth.account.models import EmailAddress
from django.db import transaction

from accounts import object_storage
from accounts.errors import Conflict, Invalid, Refusal, Unavailable
from accounts.models import Actor, RetiredHandle, User
from accounts.services import open_account
from accounts.tenancy import all_owners_scope, owner_scope
from contexts.core.access import Access
from contexts.core.models import Source
from contexts.features.vault import layout
from contexts.features.vault.layout import Account
from contexts.features.vault.models import UnfinishedRebuild
from contexts.features.vault.reader import damaged
from contexts.features.vault.services.restore import Vault
from contexts.kinds.files.originals import original_name

# Where the originals appear among the vault's own paths. No source can have this name.
_ORIGINALS = "beside the vault"
# One long transaction would get slower with every item.
_BATCH = 25


@dataclass
class Rebuilt:
    handle: str
    items: int = 0
    skipped: list[str] = field(default_factory=list)


def stored_accounts() -> list[str]:
    """The folders of accounts that are missing or half rebuilt. Of two with one handle, the newer comes first."""
    with all_owners_scope():
        whole = User.objects.exclude(pk__in=UnfinishedRebuild.objects.values("owner")).only("handle", "date_joined")
        owned = set(map(object_storage.folder_of, whole.iterator()))
    return [folder for folder in reversed(object_storage.subfolders(object_storage.ACCOUNTS)) if folder not in owned]


def rebuild(folder: str, *, skip_damaged: bool = False, merge: bool = False) -> Rebuilt | None:
    """The account stays inactive until it is complete. A second call resumes where the first stopped.

    None if the folder has no vault.
    """
    paths = list(object_storage.contents(f"{folder}/vault"))
    if layout.MANIFEST not in paths:
        return None
    paths += [original_name(_ORIGINALS, name) for name in object_storage.contents(f"{folder}/files")]

    def read(path: str, limit: int) -> bytes:
        name = path.replace(_ORIGINALS, folder, 1) if path.startswith(f"{_ORIGINALS}/") else f"{folder}/vault/{path}"
        if (data := object_storage.get(name)) is None:
            raise damaged(path)
        return data

    handle = PurePosixPath(folder).stem
    if RetiredHandle.objects.filter(handle=handle).exists():
        raise Conflict("An account with this handle was deleted, so the folder is left alone.")
    owner = User.objects.filter(handle=handle).first()
    if owner and object_storage.folder_of(owner) != folder:
        if not merge:
            raise Conflict(f"A newer account has this handle. If it is the same person's: rebuild {handle} --merge")
        actor = Actor.objects.create(owner=owner, kind=Actor.Kind.IMPORT, label="Rebuild")
        return _restore_all(Vault(paths=paths, read=read), Access.of_owner(owner, actor=actor), skip_damaged)
    vault = Vault(paths=paths, read=read, is_rebuild=True)
    account = vault.reader.manifest.account
    owner = owner or _reopen(account, folder)
    rebuilt = _restore_all(vault, Access.of_owner(owner), skip_damaged)
    with owner_scope(owner.pk):
        UnfinishedRebuild.objects.filter(owner=owner).delete()
        owner.is_active = account.is_active
        owner.save(update_fields=["is_active"])
    return rebuilt


@transaction.atomic
def _reopen(account: Account, folder: str) -> User:
    user = User(**account.model_dump(exclude={"email_verified", "is_active"}), is_active=False)
    if object_storage.folder_of(user) != folder:
        raise Invalid(f"Its manifest is that of {object_storage.folder_of(user)}. Give the folder that name again.")
    if User.objects.filter(email__iexact=user.email).exists() or EmailAddress.objects.filter(email=user.email).exists():
        raise Conflict("A newer account has its email address. Change that account's address first.")
    user.set_unusable_password()
    user.save()
    EmailAddress.objects.create(user=user, email=user.email, verified=account.email_verified, primary=True)
    open_account(user)
    with owner_scope(user.pk):
        UnfinishedRebuild.objects.create(owner=user)
        # The default sources of a new account would bring back one that was deleted.
        Source.objects.filter(owner=user).delete()
    return user


def _restore_all(vault: Vault, access: Access, skip_damaged: bool) -> Rebuilt:
    rebuilt, paths = Rebuilt(access.owner.handle), [path for _kind, path in vault.paths_by_kind()]
    with owner_scope(access.owner.pk):
        for source in vault.reader.manifest.sources:
            vault.restore_source(access, source.name)
    for start in range(0, len(paths), _BATCH):
        with owner_scope(access.owner.pk):
            for path in paths[start : start + _BATCH]:
                try:
                    vault.restore(access, path)
                    rebuilt.items += 1
                except Unavailable:
                    raise
                except Refusal as refusal:
                    rebuilt.skipped.append(f"{path}: {refusal.message}")
    # Once the account is back, the workers drop from its vault whatever the database lacks.
    if rebuilt.skipped and not skip_damaged:
        advice = "Mend these and run again, or copy them away and add --skip-damaged:"
        raise Invalid("\n  ".join([advice, *rebuilt.skipped]))
    return rebuilt
