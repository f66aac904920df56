from django.apps import AppConfig
from django.db.models import Sum


class PagesConfig(AppConfig):
    name = "contexts.kinds.pages"

    def ready(self) -> None:
        from accounts.signals import time_zone_changed
        from accounts.table_rules import InVault, LeftOut, register_table
        from contexts.changes.signals import (
            acceptance_changed,
            changes_applied,
            comparing_suggestions,
            merging_suggestion,
        )
        from contexts.core.kind import register
        from contexts.kinds.pages.authorship import record_facts
        from contexts.kinds.pages.kind import PAGE, recompute_expiries
        from contexts.kinds.pages.models import Fact, FactVersion, Link, Page, TimelineEntry
        from contexts.kinds.pages.services.suggested_facts import merge_suggested_facts, vouch_for_accepted
        from contexts.kinds.pages.suggested_dates import has_other_dates

        register(PAGE)
        time_zone_changed.connect(recompute_expiries)
        changes_applied.connect(record_facts)
        comparing_suggestions.connect(has_other_dates)
        merging_suggestion.connect(merge_suggested_facts)
        acceptance_changed.connect(vouch_for_accepted)
        register_table(Page, export=InVault())
        register_table(FactVersion, export=LeftOut("read again from the page's history"), counts={"bytes": Sum("size")})
        for projection in (Fact, TimelineEntry, Link):
            register_table(projection, export=LeftOut("read again from the page's text"))
