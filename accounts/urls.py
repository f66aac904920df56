from django.urls import include, path

from accounts import views

_ours = [
    path("app/account/", views.preferences, name="settings"),
    path("accounts/language/<str:code>/", views.switch_language, name="language"),
    path("accounts/password/reset/", views.reset_password, name="reset_password"),
]

urlpatterns = [
    path("", include((_ours, "accounts"))),
    path("accounts/", include("allauth.urls")),
]
