from django.urls import path
from django.views.generic import RedirectView

from oneself_site.inbox import views

urlpatterns = [
    path("app/inbox/", views.inbox, name="inbox"),
    path("app/inbox/accept-all/", views.accept_all, name="accept_all"),
    path("app/inbox/<slug:id>/edit/", views.reword, name="reword"),
    path("app/facts/contradictions/", RedirectView.as_view(pattern_name="inbox")),
]
