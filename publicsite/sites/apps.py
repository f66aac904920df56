from django.apps import AppConfig
from django.db.models import Sum


class SitesConfig(AppConfig):
    name = "publicsite.sites"
    # Libraries take the label `sites` for django.contrib.sites.
    label = "customsites"

    def ready(self) -> None:
        from accounts.holdings import Listed, hold
        from publicsite.sites.models import Activation, Release, Site
        from publicsite.sites.storing import exported_releases

        fields = ("public_id", "note", "author__label", "sha256", "byte_size", "created_at", "approved_at")
        listed = Listed("site_releases", fields)
        hold(Release, export=listed, counts={"bytes": Sum("byte_size")}, stored=exported_releases)
        hold(Site, export=Listed("site", ("live__public_id", "hidden_at")))
        asked = ("release__public_id", "asked_by__label", "status", "created_at")
        hold(Activation, export=Listed("site_activations", asked))
