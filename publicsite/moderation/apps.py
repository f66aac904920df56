from django.apps import AppConfig, apps


class ModerationConfig(AppConfig):
    name = "publicsite.moderation"

    def ready(self) -> None:
        from accounts.table_rules import LeftOut, Listed, register_table
        from contexts.changes.signals import fact_erased, items_destroyed
        from contexts.kinds.pages.projection import screen_pages
        from publicsite.moderation import copies, hidden_pages
        from publicsite.moderation.models import AuditEntry, Copy, DailyCalls, Decision, Remark, Report

        screen_pages(hidden_pages.is_hidden)
        items_destroyed.connect(copies.erase_items)
        fact_erased.connect(copies.erase_fact)

        register_table(
            Decision, export=Listed("moderation_decisions", ("id", "kind", "item", "reason", "at", "lifted_at"))
        )
        remarks = Listed("moderation_remarks", ("decision", "by_owner", "text", "at"))
        register_table(Remark, export=remarks, owner_path="decision__owner")
        register_table(Report, export=LeftOut("a visitor's words, which could say who they are"))
        register_table(Copy, export=LeftOut("repeats what was public"))
        for model in (AuditEntry, DailyCalls):
            register_table(model, export=LeftOut("belongs to no account"))
        register_table(
            apps.get_model("admin.LogEntry"), export=LeftOut("the console writes its own log"), owner_path="user"
        )
