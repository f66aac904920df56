from typing import Any, cast

from allauth.account import views as allauth_views
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.adapter import NEXT_URL
from accounts.forms import PreferencesForm
from accounts.models import User
from accounts.providers import with_provider_buttons


@never_cache
@login_required
def preferences(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = PreferencesForm(request.POST or None, initial={"language": user.language, "time_zone": user.time_zone})
    if form.is_valid():
        form.save(user)
        # The cookie from the visitors' language link would otherwise win over the browser's language.
        request.COOKIES.pop(settings.LANGUAGE_COOKIE_NAME, None)
        with translation.override(user.language or translation.get_language_from_request(request)):
            messages.success(request, _("Your preferences are saved."))
        response = redirect("accounts:settings")
        response.delete_cookie(settings.LANGUAGE_COOKIE_NAME, samesite="Lax")
        return response
    return render(request, "accounts/preferences.html", {"form": form})


def switch_language(request: HttpRequest, code: str) -> HttpResponse:
    """A link rather than Django's form, so that public pages need no CSRF cookie."""
    if code not in dict(settings.LANGUAGES):
        raise Http404
    back = request.GET.get("next", "")
    response = redirect(back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else "/")
    response.set_cookie(
        settings.LANGUAGE_COOKIE_NAME,
        code,
        max_age=settings.LANGUAGE_COOKIE_AGE,
        secure=settings.LANGUAGE_COOKIE_SECURE,
        samesite="Lax",
    )
    return response


class PasswordResetView(allauth_views.PasswordResetView):
    def form_valid(self, form: Any) -> Any:
        self.request.session[NEXT_URL] = self.get_next_url()
        return super().form_valid(form)

    def get_success_url(self) -> str:
        """allauth would go to `next` now, before the password is reset."""
        return str(self.success_url)


def reset_password(request: HttpRequest) -> HttpResponse:
    if not settings.ONESELF_SENDS_MAIL:
        return render(request, "accounts/no_mail.html")
    return cast(HttpResponse, PasswordResetView.as_view()(request))


class EmailView(allauth_views.EmailView):
    def get_template_names(self) -> list[str]:
        return [self.template_name if settings.ONESELF_SENDS_MAIL else "accounts/change_email.html"]


@with_provider_buttons
@never_cache
@login_required
def sign_in_again(request: HttpRequest) -> HttpResponse:
    """Reauthentication for someone who has neither a password nor a second factor."""
    return render(request, "accounts/sign_in_again.html")
