from django.urls import include, path

urlpatterns = [
    path("", include("oneself_site.monitoring.urls")),
    path("", include("oneself_site.landing.urls")),
    path("", include("oneself_site.onboarding.urls")),
    path("", include("oneself_site.home.urls")),
    path("", include("oneself_site.view_as.urls")),
    path("", include("agent_api.anonymous.urls")),
    path("", include("agent_api.media.urls")),
    path("", include("agent_api.urls")),
    path("", include("agent_api.discovery.urls")),
    path("", include("grants.urls")),
    path("", include("grants.oauth.urls")),
    path("", include("grants.receipts.urls")),
    path("", include("contexts.changes.urls")),
    path("", include("contexts.erasing.urls")),
    path("", include("contexts.pages.urls")),
    path("", include("contexts.notes.urls")),
    path("", include("contexts.choices.urls")),
    path("", include("contexts.files.urls")),
    path("", include("contexts.transfer.urls")),
    path("", include("accounts.urls")),
    path("", include("publicsite.moderation.urls")),
    path("", include("publicsite.urls")),
    path("", include("publicsite.sites.urls")),
]

handler500 = "oneself_site.monitoring.outages.server_error"
