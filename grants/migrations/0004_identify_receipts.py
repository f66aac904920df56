"""Points old receipts at identities, a batch a transaction, so a run that is killed goes on where it stopped."""

from typing import Any

from django.db import connection, migrations

from accounts.tenancy import owner_scope

# A name meant the page that next moved away from it or, if none did, the page that has it now.
IDENTIFY = """
    UPDATE grants_receipt AS receipt SET identities = ARRAY(
        SELECT coalesce(
            (SELECT identity FROM changes_change
             WHERE owner_id = %(owner)s AND moved_from = name AND moved_from <> '' AND at > receipt.at
             ORDER BY id LIMIT 1),
            (SELECT identity FROM pages_page WHERE owner_id = %(owner)s AND public_id = name LIMIT 1),
            name
        ) FROM unnest(items) WITH ORDINALITY AS shown(name, position) ORDER BY position
    ) WHERE id IN (
        SELECT id FROM grants_receipt WHERE owner_id = %(owner)s AND identities = '{}' AND items <> '{}' LIMIT 5000
    )
"""


def identify(apps: Any, schema_editor: Any) -> None:
    for owner_id in apps.get_model("accounts", "User").objects.values_list("pk", flat=True):
        has_more = True
        while has_more:
            with owner_scope(owner_id), connection.cursor() as cursor:
                cursor.execute(IDENTIFY, {"owner": owner_id})
                has_more = cursor.rowcount > 0


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("grants", "0003_receipt_identities"), ("pages", "0005_convert_history")]

    operations = [migrations.RunPython(identify, migrations.RunPython.noop)]
