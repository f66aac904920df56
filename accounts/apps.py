from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from accounts.models import Actor, Job, RetiredHandle, Usage
        from accounts.table_rules import LeftOut, Listed, register_table

        register_table(Actor, export=Listed("actors", ("id", "kind", "label")))
        register_table(Usage, export=LeftOut("counted again from the content"))
        register_table(Job, export=LeftOut("work in progress"))
        register_table(RetiredHandle, export=LeftOut("belongs to no account"))
