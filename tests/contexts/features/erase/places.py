"""Everywhere that an account's words can be."""

from django.db import connection

from accounts import object_storage
from accounts.tenancy import owner_scope
from tests.contexts.features.vault.lives import exported, in_storage


def places_of(owner, *words):
    """The tables, stored objects and exports that hold any of the words. Do the background work first."""
    found = set()
    with owner_scope(owner.pk), connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT 1 FROM "{table}" AS t WHERE t::text ~ %s LIMIT 1', ["|".join(words)])
            found |= {table} if cursor.fetchone() else set()
    for place, files in (("storage", in_storage(object_storage.folder_of(owner))), ("export", exported(owner))):
        found |= {place for data in files.values() for word in words if word.encode() in (data or b"")}
    return found
