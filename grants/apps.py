from django.apps import AppConfig


class GrantsConfig(AppConfig):
    name = "grants"

    def ready(self) -> None:
        from accounts.holdings import LeftOut, Listed, hold
        from grants import credentials, keys
        from grants.models import ApiKey, Grant, Receipt

        credentials.accept_tokens(keys.find_grant)
        grant_fields = (
            "actor__label",
            "kind",
            "rules",
            "site_write",
            "all_tools",
            "created_at",
            "expires_at",
        )
        hold(Grant, export=Listed("grants", (*grant_fields, "revoked_at")))
        hold(ApiKey, export=LeftOut("a credential"), owner_path="grant__owner")
        hold(Receipt, export=Listed("receipts", ("at", "actor__label", "operation", "seen")))
