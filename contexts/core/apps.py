from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "contexts.core"
    # The label names the released tables and migrations.
    label = "sources"

    def ready(self) -> None:
        from accounts.services import on_account_created
        from accounts.table_rules import InVault, register_table
        from contexts.core.default_sources import add_default_sources
        from contexts.core.models import Source

        register_table(Source, export=InVault())
        on_account_created(add_default_sources)
