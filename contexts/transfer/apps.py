from django.apps import AppConfig


class TransferConfig(AppConfig):
    name = "contexts.transfer"

    def ready(self) -> None:
        from accounts.holdings import LeftOut, Listed, hold
        from contexts.transfer.models import Import, ImportItem

        hold(Import, export=Listed("imports", ("public_id", "name", "formats", "status", "created_at", "finished_at")))
        hold(ImportItem, export=LeftOut("A plan of work. What it added is in the vault."))
