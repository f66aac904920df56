from django.urls import path

from oneself_site.about_me import views

urlpatterns = [
    path("app/", views.about_me, name="home"),
    path("app/facts/", views.about_me),
]
