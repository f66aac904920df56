from django.urls import path

from oneself_site.landing.views import landing

urlpatterns = [path("", landing, name="landing")]
