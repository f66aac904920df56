from django.apps import AppConfig


class PublicSiteConfig(AppConfig):
    name = "publicsite"

    def ready(self) -> None:
        from accounts.holdings import LeftOut, Listed, hold
        from contexts.files.serving import admit_visitors
        from grants.credentials import accept_tokens
        from publicsite import profiles, sharing
        from publicsite.models import Profile, ShareLink

        accept_tokens(sharing.find_grant)
        admit_visitors(profiles.visitor_access)
        hold(Profile, export=Listed("profile", ("name", "headline", "is_indexed", "published_at")))
        hold(ShareLink, export=LeftOut("a credential"), owner_path="grant__owner")
