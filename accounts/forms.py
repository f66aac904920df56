from functools import cache
from typing import Any
from zoneinfo import available_timezones

from allauth.account import forms as allauth_forms
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.account.utils import passthrough_next_redirect_url
from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.signals import time_zone_changed


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


class LoginForm(allauth_forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].label = _("Handle or email")
        self.fields["login"].widget.attrs = {"autocomplete": "username", "autocapitalize": "none", "autofocus": True}
        self.fields["remember"].label = _("Stay signed in on this device")
        reset_url = passthrough_next_redirect_url(self.request, reverse("account_reset_password"), "next")
        self.fields["password"].help_text = format_html('<a href="{}">{}</a>', reset_url, _("Forgot your password?"))


class ResetPasswordForm(allauth_forms.ResetPasswordForm):
    def clean_email(self) -> str:
        """An extra address that was never confirmed may be mistyped or someone else's, so it resets nothing."""
        email: str = super().clean_email()
        owners = User.objects.filter(
            Q(email__iexact=email) | Q(emailaddress__email__iexact=email, emailaddress__verified=True)
        )
        self.users: list[User] = [user for user in self.users if user in owners]
        return email


class AddEmailForm(allauth_forms.AddEmailForm):
    def clean_email(self) -> str:
        """allauth lets two accounts claim one address until it is verified, but a user's address is unique."""
        email: str = super().clean_email() if settings.ONESELF_SENDS_MAIL else self.cleaned_data["email"].lower()
        # A verified address cannot be verified again, so refusing it would only reveal that it has an account.
        is_verified = settings.ONESELF_SENDS_MAIL and EmailAddress.objects.is_verified(email)
        if not is_verified and User.objects.filter(email__iexact=email).exclude(pk=self.user.pk).exists():
            raise get_adapter().validation_error("email_taken")
        return email

    def save(self, request: HttpRequest) -> EmailAddress:
        """Without mail nothing can be verified, so the new address replaces the old at once."""
        if settings.ONESELF_SENDS_MAIL:
            return super().save(request)
        with transaction.atomic():
            EmailAddress.objects.filter(user=self.user).delete()
            address = EmailAddress.objects.create(user=self.user, email=self.cleaned_data["email"])
            address.set_as_primary()
        messages.success(request, _("Your address is now %(email)s.") % {"email": address.email})
        return address


class PreferencesForm(forms.Form):
    language = forms.ChoiceField(
        label=_("Language"), required=False, choices=[("", _("Same as my browser")), *settings.LANGUAGES]
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=lambda: [(name, name.replace("_", " ")) for name in time_zones()],
        help_text=_("Sets the dates that you and your agents see, and when a fact’s last day ends."),
    )

    def save(self, user: User) -> None:
        user.language, user.time_zone = self.cleaned_data["language"], self.cleaned_data["time_zone"]
        with transaction.atomic():
            user.save(update_fields=["language", "time_zone"])
            if "time_zone" in self.changed_data:
                time_zone_changed.send(User, owner=user)
