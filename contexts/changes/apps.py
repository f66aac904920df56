from django.apps import AppConfig
from django.db.models import Sum


class ChangesConfig(AppConfig):
    name = "contexts.changes"

    def ready(self) -> None:
        from accounts.table_rules import InVault, Listed, register_table
        from contexts.changes.models import Change, Suggestion

        register_table(Change, export=InVault(), counts={"bytes": Sum("size")})
        register_table(
            Suggestion,
            export=Listed("suggestions", ("public_id", "actor__label", "action", "status", "created_at")),
        )
