"""Signing in with Google, GitHub or an OpenID Connect provider, through allauth."""

import logging
from functools import wraps
from typing import Any

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp
from csp.decorators import csp_replace
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render
from requests import RequestException

from accounts.reauthentication import View

logger = logging.getLogger(__name__)


class ProviderAdapter(DefaultSocialAccountAdapter):
    def on_authentication_error(self, request: HttpRequest, provider: Any, **details: Any) -> None:
        """allauth logs nothing, and a wrong secret is the operator's to mend. The text may hold a token."""
        logger.warning("Sign-in with %s failed: %s", provider.name, type(details.get("exception")).__name__)


def with_provider_buttons(view: View) -> View:
    """Lift the policy's `form-action`, which Chromium also applies to the redirect to the provider."""
    lifted: View = csp_replace({"form-action": None})(view)

    @wraps(view)
    def wrapped(request: HttpRequest, **path: str) -> HttpResponseBase:
        return (lifted if settings.SOCIALACCOUNT_PROVIDERS else view)(request, **path)

    return wrapped


def provider_view(view: View) -> View:
    """Answer 404 for a provider that is not set up, and a page for one that cannot be reached. allauth gives 500."""

    @with_provider_buttons
    def wrapped(request: HttpRequest, **path: str) -> HttpResponseBase:
        try:
            return view(request, **path)
        except SocialApp.DoesNotExist:
            raise Http404 from None
        except RequestException as error:
            logger.warning("A sign-in provider cannot be reached: %s", type(error).__name__)
            return render(request, "socialaccount/authentication_error.html", status=502)

    return wrapped
