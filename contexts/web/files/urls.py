from django.urls import path

from contexts.web.files import views

app_name = "files"

urlpatterns = [
    path("app/files/", views.file_list, name="list"),
    path("app/files/upload/", views.upload, name="upload"),
    path("app/files/<slug:id>/", views.read, name="read"),
    path("app/files/<slug:id>/attach/", views.attach, name="attach"),
    path("app/files/<slug:id>/trash/", views.trash, name="trash"),
]
