from django.apps import AppConfig


class ImportsConfig(AppConfig):
    name = "contexts.features.imports"
    # The label names the released tables and migrations.
    label = "transfer"

    def ready(self) -> None:
        from accounts.table_rules import LeftOut, Listed, register_table
        from contexts.features.imports.models import Import, ImportItem

        register_table(
            Import, export=Listed("imports", ("public_id", "name", "formats", "status", "created_at", "finished_at"))
        )
        register_table(ImportItem, export=LeftOut("A plan of work. What it added is in the vault."))
