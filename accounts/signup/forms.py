from typing import Any, cast

from allauth.account import forms as allauth_forms
from allauth.core import context
from allauth.core.exceptions import ImmediateHttpResponse
from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from accounts.forms import time_zones
from accounts.models import User
from accounts.services import open_account
from accounts.signup import policy
from accounts.signup.models import Mode


class SignupForm(allauth_forms.SignupForm):
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput({"data-detect-time-zone": True}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        handle = self.fields["username"]
        handle.label = _("Handle")
        handle.help_text = _("The name in your addresses, such as /u/ada/mcp. It cannot be changed later.")
        handle.widget.attrs |= {"autocapitalize": "none", "spellcheck": "false", "autofocus": True}
        self.fields["password1"].help_text = _("At least 10 characters. A few unrelated words make a good one.")
        if policy.current_mode() == Mode.INVITATION:
            self.fields["invitation"] = forms.CharField(
                label=_("Invitation code"),
                help_text=_("This site takes new people by invitation."),
                initial=context.request.GET.get("invitation"),
            )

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
            with transaction.atomic():
                if "invitation" in self.fields and not policy.use_invitation(self.cleaned_data["invitation"]):
                    raise IntegrityError("The invitation was used after the form was checked.")
                return cast(User, super().save(request))
        except IntegrityError as race:
            messages.error(request, _("Someone has just taken that handle, email or invitation. Try another."))
            raise ImmediateHttpResponse(redirect("account_signup")) from race

    def signup(self, request: HttpRequest, user: User) -> None:
        user.time_zone = self.cleaned_data["time_zone"]
        # Mail and an agent's forms have no browser to ask.
        user.language = "" if get_language() == settings.LANGUAGE_CODE else get_language()
        user.save(update_fields=["time_zone", "language"])
        open_account(user)
