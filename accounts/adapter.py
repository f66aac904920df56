"""Where django-allauth is told how accounts work here."""

from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.addresses import absolute
from accounts.handles import clean_handle
from accounts.reauthentication import signed_in_recently
from accounts.signup.models import Mode
from accounts.signup.policy import current_mode


class AccountAdapter(DefaultAccountAdapter):
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "username_password_mismatch": _("That handle and password do not match. Check both and try again."),
        "email_password_mismatch": _("That email and password do not match. Check both and try again."),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return current_mode() != Mode.CLOSED

    def clean_username(self, username: str, shallow: bool = False) -> str:
        return clean_handle(username)

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """allauth counts only a second check as recent. A sign-in a moment ago is as good."""
        return not signed_in_recently(self.request) and bool(super().is_reauthentication_required(app=app))

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """allauth makes its links from the Host header, which the sender of a request chooses."""
        links = {name: absolute(urlsplit(url).path) for name, url in context.items() if name.endswith("_url")}
        site = {"name": "OneSelf", "domain": settings.ONESELF_ORIGIN}
        super().send_mail(template_prefix, email, {**context, **links, "current_site": site})
