from django.apps import AppConfig


class PagesConfig(AppConfig):
    name = "contexts.kinds.pages"

    def ready(self) -> None:
        from accounts.signals import time_zone_changed
        from accounts.table_rules import InVault, LeftOut, register_table
        from contexts.core.kind import register
        from contexts.kinds.pages.kind import PAGE, recompute_expiries
        from contexts.kinds.pages.models import Fact, Link, Page, TimelineEntry

        register(PAGE)
        time_zone_changed.connect(recompute_expiries)
        register_table(Page, export=InVault())
        for projection in (Fact, TimelineEntry, Link):
            register_table(projection, export=LeftOut("read again from the page's text"))
