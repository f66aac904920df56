"""Part of the `transfer` namespace: `contexts.transfer.urls` includes these."""

from django.urls import path

from contexts.transfer.vault import views

urlpatterns = [
    path("app/export/", views.export, name="export"),
    path("app/delete-account/", views.delete_account, name="delete_account"),
]
