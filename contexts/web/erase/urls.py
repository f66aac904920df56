from django.urls import path

from contexts.web.erase import views

urlpatterns = [path("app/erase/", views.erase, name="erase")]
