from django.urls import path

from contexts.erasing import views

urlpatterns = [path("app/erase/", views.erase, name="erase")]
