from django.apps import AppConfig


class PublicSiteConfig(AppConfig):
    name = "publicsite"

    def ready(self) -> None:
        from accounts.table_rules import LeftOut, Listed, register_table
        from contexts.kinds.files.downloads import register_visitor_rule
        from grants.credentials import accept_tokens
        from publicsite.forms import ProfileForm
        from publicsite.models import Profile, ShareLink
        from publicsite.selectors.profiles import visitor_access
        from publicsite.selectors.share_links import find_grant

        accept_tokens(find_grant)
        register_visitor_rule(visitor_access)
        register_table(
            Profile, export=Listed("profile", ("name", "headline", "is_indexed", "published_at")), settings=ProfileForm
        )
        register_table(ShareLink, export=LeftOut("a credential"), owner_path="grant__owner")
