from django.urls import path

from contexts.web.choices import views

app_name = "choices"

urlpatterns = [
    path("app/choices/<str:id>/pick/", views.pick, name="pick"),
    path("app/choices/", views.preferences, name="list"),
    path("app/choices/answer/<str:id>/", views.answer, name="answer"),
    path("app/choices/<str:id>/", views.choice, name="choice"),
    path("app/choices/<str:id>/rules/", views.rules, name="set_rules"),
    path("app/choices/<str:id>/forget/", views.forget, name="forget"),
]
