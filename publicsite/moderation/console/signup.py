"""Who may sign up, and the invitations that can still be used."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.http import require_POST

from accounts.signup.models import Invitation
from accounts.signup.policy import current_mode
from publicsite.moderation.console.forms import InvitationForm, ModeForm
from publicsite.moderation.console.section import Section, moderator_of
from publicsite.moderation.services.administration import invite, set_signup, withdraw


class Signup(Section):
    slug, title, icon = "signup", pgettext_lazy("moderation", "Sign-up"), "key"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        return Invitation.objects.filter(used_at=None, expires_at__gt=timezone.now()).order_by("-pk")

    def get_urls(self) -> list[URLPattern]:
        return [*super().get_urls(), self.route("<int:number>/withdraw/", require_POST(self.withdraw), name="withdraw")]

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        mode = current_mode()
        mode_form = ModeForm(request.POST if "mode" in request.POST else None, initial={"mode": mode})
        invitation_form = InvitationForm(request.POST if "days" in request.POST else None)
        if mode_form.is_valid():
            set_signup(moderator_of(request), mode_form.cleaned_data["mode"])
            messages.success(request, _("Your choice holds from now on."))
            return redirect(self.url)
        if invitation_form.is_valid():
            invite(moderator_of(request), **invitation_form.cleaned_data)
            return redirect(self.url)
        context = {"mode": mode, "mode_form": mode_form, "invitation_form": invitation_form}
        return super().changelist_view(request, context)

    def withdraw(self, request: HttpRequest, *, number: int) -> HttpResponse:
        withdraw(moderator_of(request), self.require(request, pk=number))
        return redirect(self.url)
