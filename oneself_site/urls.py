from django.urls import URLPattern, URLResolver, include, path

from oneself_site.settings.base import built

_MODULES = [
    "oneself_site.monitoring.urls",
    "oneself_site.landing.urls",
    "oneself_site.onboarding.urls",
    "oneself_site.home.urls",
    "oneself_site.view_as.urls",
    "oneself_site.consent.urls",
    "agent_api.anonymous.urls",
    "agent_api.media.urls",
    "agent_api.urls",
    "agent_api.discovery.urls",
    "grants.urls",
    "grants.oauth.urls",
    "grants.receipts.urls",
    "contexts.changes.urls",
    "contexts.erasing.urls",
    "contexts.pages.urls",
    "contexts.notes.urls",
    "contexts.choices.urls",
    "contexts.files.urls",
    "contexts.transfer.urls",
    "accounts.urls",
    "publicsite.moderation.urls",
    "publicsite.sites.urls",
    "publicsite.urls",
]

urlpatterns: list[URLPattern | URLResolver] = [path("", include(module)) for module in _MODULES if built(module)]

handler500 = "oneself_site.monitoring.outages.server_error"
