from django.urls import path

from oneself_site.onboarding.views import welcome

urlpatterns = [path("app/welcome/", welcome, name="onboarding")]
