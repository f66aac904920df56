from django.urls import path

from oneself_site.phone import views

app_name = "phone"

urlpatterns = [
    path("manifest.webmanifest", views.manifest, name="manifest"),
    path("shared-text/", views.shared_text, name="shared_text"),
]
