from django.apps import AppConfig
from django.db.models import Sum


class SitesConfig(AppConfig):
    name = "publicsite.sites"
    # Libraries take the label `sites` for django.contrib.sites.
    label = "customsites"

    def ready(self) -> None:
        from accounts.table_rules import Listed, register_table
        from contexts.features.vault.services.releases import register_release_writer
        from publicsite.sites.models import Activation, Release, Site
        from publicsite.sites.services.releases import add_release
        from publicsite.sites.storage import exported_releases

        register_release_writer(add_release)
        fields = ("public_id", "note", "author__label", "sha256", "byte_size", "created_at", "approved_at")
        listed = Listed("site_releases", fields)
        register_table(Release, export=listed, counts={"bytes": Sum("byte_size")}, stored=exported_releases)
        register_table(Site, export=Listed("site", ("live__public_id", "hidden_at")))
        asked = ("release__public_id", "asked_by__label", "status", "created_at")
        register_table(Activation, export=Listed("site_activations", asked))
