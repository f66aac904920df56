from django.urls import path

from contexts.transfer.importing import views

urlpatterns = [
    path("app/import/", views.start, name="import"),
    path("app/import/<str:id>/", views.show, name="import_detail"),
    path("app/import/<str:id>/review/", views.review, name="import_review"),
    path("app/import/<str:id>/stop/", views.stop, name="import_stop"),
    path("app/import/<str:id>/discard/", views.discard, name="import_discard"),
]
