from django.apps import AppConfig
from django.db.models import Sum


class ChangesConfig(AppConfig):
    name = "contexts.changes"

    def ready(self) -> None:
        from accounts.holdings import InVault, Listed, hold
        from contexts.changes.models import Change, Suggestion

        hold(Change, export=InVault(), counts={"bytes": Sum("size")})
        hold(
            Suggestion,
            export=Listed("suggestions", ("public_id", "actor__label", "action", "status", "created_at")),
        )
