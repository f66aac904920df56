from typing import Any

from allauth.account import views as allauth_views
from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.signup import unconfirmed


class ConfirmEmailView(allauth_views.ConfirmEmailView):
    def post(self, *args: Any, **kwargs: Any) -> HttpResponse:
        """If someone else may have signed up with this address, only its owner gets in: they choose a new password."""
        address = self.get_object().email_address
        may_be_anothers = unconfirmed.may_be_anothers(self.request, address)
        if may_be_anothers:
            unconfirmed.remove_credentials(address.user)
        response: HttpResponse = super().post(*args, **kwargs)
        if not may_be_anothers:
            return response
        messages.info(self.request, _("Choose a password now, so that only you can sign in."))
        key = {"uidb36": user_pk_to_url_str(address.user), "key": default_token_generator.make_token(address.user)}
        return redirect(self.passthrough_next_url(reverse("account_reset_password_from_key", kwargs=key)))
