import secrets
from datetime import datetime, timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.addresses import absolute


class Mode(models.TextChoices):
    OPEN = "open", _("Open to anyone")
    INVITATION = "invitation", _("By invitation")
    CLOSED = "closed", pgettext_lazy("sign-up", "Closed")


class SignupPolicy(models.Model):
    """At most one row. Until there is one, `ONESELF_SIGNUP` decides."""

    mode = models.CharField(_("who may sign up"), max_length=10, choices=Mode)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_signup_policy")]


def _new_code() -> str:
    return secrets.token_hex(10)


def _in_two_weeks() -> datetime:
    return timezone.now() + timedelta(days=14)


class Invitation(models.Model):
    """Lets one person sign up."""

    code = models.CharField(_("invitation code"), max_length=20, unique=True, default=_new_code, editable=False)
    note = models.CharField(_("who it is for"), max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    expires_at = models.DateTimeField(_("expires at"), default=_in_two_weeks)
    used_at = models.DateTimeField(_("used at"), null=True, blank=True, editable=False)

    class Meta:
        verbose_name = _("invitation")
        verbose_name_plural = _("invitations")

    @property
    def url(self) -> str:
        return absolute(f"{reverse('account_signup')}?invitation={self.code}")
