from django.urls import path

from contexts.web.notes import views

app_name = "notes"

urlpatterns = [
    path("app/journal/", views.journal, name="journal"),
    path("app/journal/<str:id>/", views.note, name="note"),
    path("app/journal/<str:id>/finish/", views.finish, name="finish"),
    path("app/journal/<str:id>/restore/", views.restore, name="restore"),
    path("app/journal/<str:id>/tier/", views.set_tier, name="set_tier"),
]
