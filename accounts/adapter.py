"""Where django-allauth is told how accounts work here."""

import logging
from typing import Any
from urllib.parse import urlencode, urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.addresses import absolute
from accounts.handles import clean_handle
from accounts.models import User
from accounts.reauthentication import signed_in_recently
from accounts.signup import unconfirmed
from accounts.signup.models import Mode
from accounts.signup.policy import current_mode

logger = logging.getLogger(__name__)

# The session key of the page that someone was going to, such as a consent page, while they wait for a mail.
NEXT_URL = "next_url"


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

    def can_delete_email(self, email_address: EmailAddress) -> bool:
        """Every account has an address."""
        return not email_address.primary

    def pre_login(self, request: HttpRequest, user: User, **login: Any) -> Any:
        """allauth forgets where a sign-in leads after 15 minutes, and a mail can take longer."""
        if url := login["redirect_url"] or (login["signup"] and self.get_signup_redirect_url(request)):
            request.session[NEXT_URL] = url
        return super().pre_login(request, user, **login)

    def post_login(self, request: HttpRequest, user: User, **login: Any) -> Any:
        remembered = request.session.pop(NEXT_URL, None)
        return super().post_login(request, user, **login | {"redirect_url": login["redirect_url"] or remembered})

    def respond_email_verification_sent(self, request: HttpRequest, user: User | None) -> Any:
        if user:
            unconfirmed.remember_browser(request, user)
        return super().respond_email_verification_sent(request, user)

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """allauth counts only a second check as recent. A sign-in a moment ago is as good."""
        return not signed_in_recently(self.request) and bool(super().is_reauthentication_required(app=app))

    def get_reauthentication_methods(self, user: User) -> list[dict[str, Any]]:
        """Someone with no password or second factor signs in with their provider again."""
        by_provider = {"id": "provider", "description": _("Sign in again"), "url": reverse("accounts:sign_in_again")}
        return list(super().get_reauthentication_methods(user)) or [by_provider]

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        links = {name: self._link(url) for name, url in context.items() if name.endswith("_url")}
        site = {"name": "OneSelf", "domain": settings.ONESELF_ORIGIN}
        try:
            super().send_mail(template_prefix, email, {**context, **links, "current_site": site})
        except OSError as error:
            # What the mail is about has happened already, so the request goes on. The error's text has the address.
            logger.error("Mail could not be sent: %s", type(error).__name__)
            self.request.mail_failed = True
            messages.warning(self.request, _("The email to %(email)s could not be sent.") % {"email": email})

    def add_message(self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kw: Any) -> None:
        """allauth says that it sent a confirmation whether or not it did."""
        was_sent = settings.ONESELF_SENDS_MAIL and not getattr(request, "mail_failed", False)
        if was_sent or message_template != "account/messages/email_confirmation_sent.txt":
            super().add_message(request, level, message_template, *args, **kw)

    def _link(self, url: str) -> str:
        """allauth makes its links from the Host header, which the sender of a request chooses.

        The link also carries the next page, because it may be opened in another browser.
        """
        next_url = self.request.session.get(NEXT_URL)
        return absolute(urlsplit(url).path) + (f"?{urlencode({'next': next_url})}" if next_url else "")
