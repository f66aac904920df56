from allauth.account import views as allauth_views
from allauth.socialaccount import views as social_views
from allauth.socialaccount.providers.github import views as github
from allauth.socialaccount.providers.openid_connect import views as oidc
from django.urls import include, path, re_path

from accounts import views
from accounts.providers import provider_view, with_provider_buttons
from accounts.signup.views import ConfirmEmailView

_ours = [
    path("app/account/", views.preferences, name="settings"),
    path("accounts/language/<str:code>/", views.switch_language, name="language"),
    path("accounts/password/reset/", views.reset_password, name="reset_password"),
    path("accounts/reauthenticate/provider/", views.sign_in_again, name="sign_in_again"),
]

# These come before allauth's own routes, whose names still lead to them.
_adapted = [
    path("login/", with_provider_buttons(allauth_views.login)),
    path("signup/", with_provider_buttons(allauth_views.signup)),
    path("3rdparty/", with_provider_buttons(social_views.connections)),
    path("email/", views.EmailView.as_view()),
    re_path(r"^confirm-email/(?P<key>[-:\w]+)/$", ConfirmEmailView.as_view()),
    path("github/login/", provider_view(github.oauth2_login)),
    path("github/login/callback/", provider_view(github.oauth2_callback)),
    path("oidc/<provider_id>/login/", provider_view(oidc.login)),
    path("oidc/<provider_id>/login/callback/", provider_view(oidc.callback)),
]

urlpatterns = [
    path("", include((_ours, "accounts"))),
    path("accounts/", include(_adapted)),
    path("accounts/", include("allauth.urls")),
]
