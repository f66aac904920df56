from django.apps import AppConfig


class GrantsConfig(AppConfig):
    name = "grants"

    def ready(self) -> None:
        from accounts.table_rules import LeftOut, Listed, register_table
        from grants import credentials, keys
        from grants.models import ApiKey, Grant, Receipt

        credentials.accept_tokens(keys.find_grant)
        grant_fields = (
            "actor__label",
            "kind",
            "rules",
            "site_write",
            "all_tools",
            "file_sensitive",
            "project_facts",
            "created_at",
            "expires_at",
        )
        register_table(Grant, export=Listed("grants", (*grant_fields, "revoked_at")))
        register_table(ApiKey, export=LeftOut("a credential"), owner_path="grant__owner")
        register_table(Receipt, export=Listed("receipts", ("at", "actor__label", "operation", "seen")))
