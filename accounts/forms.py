from functools import cache
from typing import Any
from zoneinfo import available_timezones

from allauth.account import forms as allauth_forms
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django import forms
from django.conf import settings
from django.db import transaction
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


class AddEmailForm(allauth_forms.AddEmailForm):
    def clean_email(self) -> str:
        """allauth lets two accounts claim one address until it is verified, but a user's address is unique."""
        email: str = super().clean_email()
        # Nobody can verify it a second time, so then there is no need to say that it has an account.
        is_settled = settings.ONESELF_SENDS_MAIL and EmailAddress.objects.is_verified(email)
        if not is_settled and User.objects.filter(email__iexact=email).exclude(pk=self.user.pk).exists():
            raise get_adapter().validation_error("email_taken")
        return email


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
