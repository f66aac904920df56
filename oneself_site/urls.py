from django.urls import include, path

urlpatterns = [
    path("", include("oneself_site.monitoring.urls")),
    path("", include("oneself_site.landing.urls")),
    path("", include("oneself_site.onboarding.urls")),
    path("", include("oneself_site.phone.urls")),
    path("", include("oneself_site.about_me.urls")),
    path("", include("oneself_site.inbox.urls")),
    path("", include("oneself_site.view_as.urls")),
    path("", include("agent_api.anonymous.urls")),
    path("", include("agent_api.media.urls")),
    path("", include("agent_api.hooks.urls")),
    path("", include("agent_api.plugins.urls")),
    path("", include("agent_api.urls")),
    path("", include("agent_api.discovery.urls")),
    path("", include("grants.urls")),
    path("", include("grants.oauth.urls")),
    path("", include("grants.receipts.urls")),
    path("", include("contexts.web.changes.urls")),
    path("", include("contexts.web.erase.urls")),
    path("", include("contexts.web.pages.urls")),
    path("", include("contexts.web.notes.urls")),
    path("", include("contexts.web.choices.urls")),
    path("", include("contexts.web.files.urls")),
    path("", include("contexts.web.transfer.urls")),
    path("", include("accounts.urls")),
    path("", include("publicsite.moderation.urls")),
    path("", include("publicsite.urls")),
    path("", include("publicsite.sites.urls")),
]

handler500 = "oneself_site.monitoring.outages.server_error"
