from django.apps import AppConfig


class PagesConfig(AppConfig):
    name = "contexts.pages"

    def ready(self) -> None:
        from accounts.holdings import InVault, LeftOut, hold
        from accounts.signals import time_zone_changed
        from contexts.kinds import register
        from contexts.pages.kind import PAGE, recompute_expiries
        from contexts.pages.models import Fact, Link, Page, TimelineEntry

        register(PAGE)
        time_zone_changed.connect(recompute_expiries)
        hold(Page, export=InVault())
        for projection in (Fact, TimelineEntry, Link):
            hold(projection, export=LeftOut("read again from the page's text"))
