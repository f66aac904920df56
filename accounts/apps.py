from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from accounts.holdings import LeftOut, Listed, hold
        from accounts.models import Actor, Job, RetiredHandle, Usage

        hold(Actor, export=Listed("actors", ("id", "kind", "label")))
        hold(Usage, export=LeftOut("counted again from the content"))
        hold(Job, export=LeftOut("work in progress"))
        hold(RetiredHandle, export=LeftOut("belongs to no account"))
