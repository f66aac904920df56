from django.apps import AppConfig, apps


class ModerationConfig(AppConfig):
    name = "publicsite.moderation"

    def ready(self) -> None:
        from accounts.holdings import LeftOut, Listed, hold
        from contexts.changes.signals import fact_erased, items_destroyed
        from contexts.pages.projection import screen_pages
        from publicsite.moderation import copies, screening
        from publicsite.moderation.models import Copy, DailyCalls, Decision, Deed, Remark, Report

        screen_pages(screening.is_hidden)
        items_destroyed.connect(copies.erase_items)
        fact_erased.connect(copies.erase_fact)

        hold(Decision, export=Listed("moderation_decisions", ("id", "kind", "item", "reason", "at", "lifted_at")))
        remarks = Listed("moderation_remarks", ("decision", "by_owner", "text", "at"))
        hold(Remark, export=remarks, owner_path="decision__owner")
        hold(Report, export=LeftOut("a visitor's words, which could say who they are"))
        hold(Copy, export=LeftOut("repeats what was public"))
        for model in (Deed, DailyCalls):
            hold(model, export=LeftOut("belongs to no account"))
        hold(apps.get_model("admin.LogEntry"), export=LeftOut("the console writes its own log"), owner_path="user")
