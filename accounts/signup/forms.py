from typing import Any, NoReturn, cast

from allauth.account import forms as allauth_forms
from allauth.core import context
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount import forms as provider_forms
from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import Unavailable
from accounts.forms import time_zones
from accounts.models import User
from accounts.services import open_account
from accounts.signup import policy, unconfirmed
from accounts.signup.models import Mode


class BaseSignupForm(allauth_forms.BaseSignupForm):
    """What signing up with a password and with a provider have in common."""

    time_zone = forms.CharField(required=False, widget=forms.HiddenInput({"data-detect-time-zone": True}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        handle = self.fields["username"]
        handle.label = _("Handle")
        handle.help_text = _("A short name for your web address, such as ada. It cannot be changed later.")
        handle.widget.attrs |= {"autocapitalize": "none", "spellcheck": "false", "autofocus": True}
        # Someone who starts again, to correct their address, keeps their handle and needs no second invitation.
        earlier = unconfirmed.made_in_browser(context.request).first()
        if earlier:
            self.initial["username"] = earlier.handle
        starts_again = earlier and (not self.is_bound or self._typed("username") == earlier.handle)
        if policy.current_mode() == Mode.INVITATION and not starts_again:
            self.fields["invitation"] = forms.CharField(
                label=_("Invitation code"),
                help_text=_("This site takes new people by invitation."),
                initial=context.request.GET.get("invitation"),
            )

    def clean_username(self) -> str:
        handle = self._typed("username")
        replaced = unconfirmed.replaceable(context.request, handle=handle, email=self._typed("email"))
        return handle if replaced.filter(handle=handle).exists() else str(super().clean_username())

    def validate_unique_email(self, value: str) -> str:
        if settings.ONESELF_SENDS_MAIL and not unconfirmed.is_taken(value):
            return value
        return str(super().validate_unique_email(value))

    def clean_time_zone(self) -> str:
        name: str = self.cleaned_data["time_zone"]
        return name if name in time_zones() else "UTC"

    def clean_invitation(self) -> str:
        code: str = self.cleaned_data["invitation"]
        if not policy.is_usable(code):
            raise forms.ValidationError(_("That code is mistyped, used or out of date. Ask for a new invitation."))
        return code

    def save(self, request: HttpRequest) -> User:
        try:
            unconfirmed.make_room(request, handle=self.cleaned_data["username"], email=self.cleaned_data["email"])
            with transaction.atomic():
                if "invitation" in self.fields and not policy.use_invitation(self.cleaned_data["invitation"]):
                    raise IntegrityError("The invitation was used after the form was checked.")
                return cast(User, super().save(request))
        except IntegrityError:
            _start_over(request, gettext("Someone has just taken that handle, email or invitation. Try another."))
        except Unavailable as refusal:
            _start_over(request, refusal.message)

    def signup(self, request: HttpRequest, user: User) -> None:
        user.time_zone = self.cleaned_data["time_zone"]
        # Stored, because mail and the forms that an agent shows have no browser whose language they could follow.
        user.language = "" if get_language() == settings.LANGUAGE_CODE else get_language()
        user.save(update_fields=["time_zone", "language"])
        open_account(user)

    def _typed(self, name: str) -> str:
        """A field's text before it is validated. PostgreSQL cannot compare text with a NUL."""
        return str(self.data.get(name, "")).strip().lower().replace("\0", "")


class SignupForm(BaseSignupForm, allauth_forms.SignupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = _("At least 10 characters. A few unrelated words make a good one.")


class ProviderSignupForm(BaseSignupForm, provider_forms.SignupForm):
    def save(self, request: HttpRequest) -> User:
        """Keep only the address on the form: allauth would claim every one that the provider lists."""
        email, login = self.cleaned_data["email"], self.sociallogin
        login.email_addresses = [address for address in login.email_addresses if address.email.lower() == email]
        if not any(address.verified for address in login.email_addresses):
            # Otherwise the address's owner, by confirming it, would share an account with a stranger's provider.
            unconfirmed.mark_disputed(email)
        # Read again without its cached actor, because allauth puts this user in the session as JSON.
        login.user = user = User.objects.get(pk=super().save(request).pk)
        return user


def _start_over(request: HttpRequest, message: str) -> NoReturn:
    messages.error(request, message)
    raise ImmediateHttpResponse(redirect("account_signup"))
