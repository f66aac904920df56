"""Replaces the instance's database and stored files with those of a backup."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from accounts.models import User
from contexts.features.vault.services.check import rewrite_vault
from oneself_site.backups import archive, database
from oneself_site.backups.archive import BackupError, Manifest
from oneself_site.backups.storage import require_outside_storage, stored_names


def restore_backup(path: Path, *, replace: bool = False) -> Manifest:
    require_outside_storage(path)
    with archive.verified(path) as (source, manifest):
        _refuse_if_newer(manifest)
        if not replace:
            _refuse_unless_empty()
        old, new = set(stored_names()), set(manifest.stored_names)
        url = settings.ONESELF_DATABASE_URL
        # No existing file is overwritten or deleted until the database has committed.
        with source.open(archive.DATABASE) as dump, database.replaced(dump, rows=manifest.rows, url=url):
            _store_all_or_none(source, new - old)
        with _after_the_load("replacing the stored files"):
            for name in new & old:
                _store(source, name)
            for name in old - new:
                default_storage.delete(name)
    with _after_the_load("upgrading it to this version"):
        call_command("migrate", interactive=False, verbosity=0)
        # The vaults were not copied at the same instant as the database, so they may not match it.
        for owner_id in User.objects.values_list("pk", flat=True):
            rewrite_vault(owner_id)
    return manifest


def trial_restore(path: Path) -> Manifest:
    """Restores the backup's database into a scratch database, which is then dropped."""
    with archive.verified(path) as (source, manifest):
        _refuse_if_newer(manifest)
        with (
            database.scratch_database() as url,
            source.open(archive.DATABASE) as dump,
            database.replaced(dump, rows=manifest.rows, url=url),
        ):
            return manifest


@contextmanager
def _after_the_load(step: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Only the first line, because PostgreSQL's detail would quote a row.
        reason = f"{type(error).__name__}: {error}".splitlines()[0]
        raise BackupError(
            f"The database now holds the backup, and any old data is gone, but {step} failed:\n{reason}\n"
            "The backup is intact. Mend the cause, and restore it again with --replace."
        ) from error


def _store_all_or_none(source: zipfile.ZipFile, names: set[str]) -> None:
    try:
        with ExitStack() as undo:
            for name in sorted(names):
                undo.callback(default_storage.delete, name)
                _store(source, name)
            undo.pop_all()
    except (OSError, BotoCoreError, ClientError) as error:
        raise BackupError(f"Could not store the backup's files: {error}. The old data is unchanged.") from error


def _store(source: zipfile.ZipFile, name: str) -> None:
    with source.open(archive.STORAGE + name) as content:
        default_storage.save(name, File(content))


def _refuse_if_newer(manifest: Manifest) -> None:
    loader = MigrationLoader(None, replace_migrations=False)
    if unknown := sorted(set(manifest.migrations).difference(loader.graph.nodes)):
        raise BackupError(
            f"This backup comes from a newer OneSelf: it has the migration {'.'.join(unknown[0])}. "
            "Upgrade first. Nothing was changed."
        )


def _refuse_unless_empty() -> None:
    tables = connection.introspection.table_names()
    # Without our user table, any table is another program's, and a restore would drop it.
    has_data = User.objects.exists() if User._meta.db_table in tables else bool(tables)
    if has_data or any(stored_names()):
        raise BackupError(
            "This instance already holds data, and nothing was changed. Restore into an empty one, "
            "or add --replace to erase its database and stored files."
        )
