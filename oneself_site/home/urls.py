from django.urls import path

from oneself_site.home import views

urlpatterns = [path("app/", views.home, name="home")]
